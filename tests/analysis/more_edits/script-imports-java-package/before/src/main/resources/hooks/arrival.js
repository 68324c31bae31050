importPackage(Packages.yard.kit);
var sticker = new Sticker(42);
'print ' + sticker.text;

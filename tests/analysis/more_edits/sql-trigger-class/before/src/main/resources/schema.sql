create table visit (plate varchar(16));
create trigger tidy before insert on visit for each row call "yard.db.TidyPlate";

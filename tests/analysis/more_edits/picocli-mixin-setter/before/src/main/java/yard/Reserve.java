package yard;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "reserve")
class Reserve implements Callable<Integer> {
    @Mixin
    ZoneOptions options;

    @Override
    public Integer call() {
        return options.known ? 0 : 3;
    }
}

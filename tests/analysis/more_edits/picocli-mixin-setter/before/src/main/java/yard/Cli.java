package yard;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "yard", subcommands = Reserve.class)
public class Cli {
    public static int run(String... args) {
        return new CommandLine(new Cli()).execute(args);
    }
}

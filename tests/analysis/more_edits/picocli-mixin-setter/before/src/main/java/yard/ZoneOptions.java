package yard;

import picocli.CommandLine.Option;

class ZoneOptions {
    boolean known;

    @Option(names = "--zone")
    void zone(String name) {
        known = Zones.exists(name);
    }
}

package dev.drover.admin.cluster;

import dev.drover.admin.site.Site;
import dev.drover.admin.site.WorkersFile;
import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.security.PrivateFiles;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The hosts where a worker may run, even if they have since left {@code conf/workers}. */
final class StartedHosts {
  private final Path file;

  StartedHosts(Site site) {
    file = site.runFolder().resolve("hosts");
  }

  synchronized List<Host> read() {
    return WorkersFile.read(file);
  }

  synchronized void add(Host host) {
    write(Stream.concat(Stream.of(host), read().stream()).distinct().toList());
  }

  synchronized void remove(Host host) {
    write(read().stream().filter(other -> !other.equals(host)).toList());
  }

  private void write(Collection<Host> hosts) {
    PrivateFiles.write(
        file, hosts.stream().map(host -> host.destination() + "\n").collect(Collectors.joining()));
  }
}

package dev.drover.admin.cluster;

import dev.drover.admin.site.Misspellings;
import dev.drover.admin.site.Network;
import dev.drover.admin.site.Site;
import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.UserException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Decides which daemons the cluster has, and starts those that are missing. */
@Command(
    name = "start-cluster",
    description =
        "Start the JobTracker here, and a worker on each host in conf/workers. Daemons that run"
            + " already are left alone.")
public final class StartClusterCommand implements Callable<Integer> {
  private static final int MOST_LOCAL_WORKERS = 64;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description =
          "How many workers share this machine. Default: 1, or 0 if conf/workers lists only other"
              + " hosts.")
  private @Nullable Integer workers;

  @Override
  public Integer call() {
    if (workers != null && (workers < 0 || workers > MOST_LOCAL_WORKERS)) {
      throw new UserException("--workers must be from 0 to " + MOST_LOCAL_WORKERS + ".");
    }
    Site site = Site.load();
    Misspellings.in(site.settings()).forEach(text -> System.err.println("Warning: " + text));
    List<Host> hosts = site.hosts();
    List<Host> remote = hosts.stream().filter(host -> !Network.isThisMachine(host)).toList();
    if (!remote.isEmpty() && !Network.spansMachines(site)) {
      throw new UserException(
          "conf/workers lists other machines, but drover.cluster.network is loopback. Change one.");
    }
    boolean onlyRemote = !hosts.isEmpty() && hosts.equals(remote);
    int local = workers != null ? workers : onlyRemote ? 0 : 1;
    return ClusterLock.whileHeld(site, () -> new ClusterStart(site, local, remote).run());
  }
}

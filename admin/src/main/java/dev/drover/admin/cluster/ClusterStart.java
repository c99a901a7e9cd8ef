package dev.drover.admin.cluster;

import dev.drover.admin.credentials.Issuer;
import dev.drover.admin.daemon.Daemon;
import dev.drover.admin.daemon.RunningTracker;
import dev.drover.admin.daemon.Stopping;
import dev.drover.admin.daemon.TaskTrackerCommand;
import dev.drover.admin.remote.RemoteWorker;
import dev.drover.admin.remote.Shipment;
import dev.drover.admin.site.Network;
import dev.drover.admin.site.Parallel;
import dev.drover.admin.site.Site;
import dev.drover.admin.site.TrackerConnection;
import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.Credential;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One run of {@code start-cluster}. Workers that fail are reported, and the rest keep running. */
final class ClusterStart {
  private final long beginMillis = System.currentTimeMillis();
  private final Report report = new Report();
  private final List<Daemon.Start> localStarts = new ArrayList<>();
  private final Site site;
  private final int localCount;
  private final List<Host> remoteHosts;

  ClusterStart(Site site, int localCount, List<Host> remoteHosts) {
    this.site = site;
    this.localCount = localCount;
    this.remoteHosts = remoteHosts;
  }

  int run() {
    Daemon.Start start =
        new Daemon(site, Daemon.JOBTRACKER).startUnlessRunning(List.of("jobtracker"));
    startLocalWorkers();
    RunningTracker tracker = awaitTracker(start);
    report.line(
        Daemon.JOBTRACKER,
        "%s (pid %d), port %d, %s"
            .formatted(
                verb(start.isFresh()),
                start.process().pid(),
                tracker.port(),
                tracker.spansMachines() ? "TLS" : "loopback only"));
    Credential own = Credential.read(Credential.clientFile(site.installation()));
    try (TrackerConnection connection = new TrackerConnection(tracker.loopbackAddress(), own)) {
      Registrations registrations = new Registrations(connection);
      if (!remoteHosts.isEmpty()) {
        startRemoteWorkers(tracker, registrations, start.isFresh());
      }
      awaitLocalWorkers(registrations, start.isFresh());
    }
    System.out.println("Status page: " + tracker.statusLink(site));
    if (report.failures() > 0) {
      throw new UserException(
          "%d of %d workers failed; the rest of the cluster runs. Run this again to start what is missing."
              .formatted(report.failures(), localCount + remoteHosts.size()));
    }
    return 0;
  }

  private RunningTracker awaitTracker(Daemon.Start start) {
    try {
      RunningTracker tracker = RunningTracker.parse(start.awaitReady());
      if (!tracker.spansMachines() && Network.spansMachines(site)) {
        throw new UserException(
            "The running JobTracker listens on loopback only, so other machines cannot join it."
                + " Run stop-cluster.sh first.");
      }
      return tracker;
    } catch (UserException e) {
      Stopping.stop(
          localStarts.stream().filter(Daemon.Start::isFresh).map(Daemon.Start::process).toList());
      throw e;
    }
  }

  private void startLocalWorkers() {
    for (int number = 1; number <= localCount; number++) {
      localStarts.add(
          Daemon.worker(site, number)
              .startUnlessRunning(TaskTrackerCommand.arguments(number, localCount, true)));
    }
  }

  private void awaitLocalWorkers(Registrations registrations, boolean trackerIsFresh) {
    for (Daemon.Start start : localStarts) {
      report.attempt(
          start.name(),
          () -> {
            long since = start.isFresh() || trackerIsFresh ? beginMillis : 0;
            String size =
                registrations.await(
                    start.awaitReady(), since, start::requireAlive, start.log().toString());
            return "%s (pid %d), %s".formatted(verb(start.isFresh()), start.process().pid(), size);
          });
    }
  }

  private void startRemoteWorkers(
      RunningTracker tracker, Registrations registrations, boolean trackerIsFresh) {
    Shipment shipment = Shipment.of(site.installation());
    Issuer issuer = new Issuer(site.installation(), site.settings());
    StartedHosts started = new StartedHosts(site);
    try (Parallel parallel = new Parallel()) {
      Map<Host, CompletableFuture<String>> outcomes = new LinkedHashMap<>();
      for (Host host : remoteHosts) {
        RemoteWorker worker = new RemoteWorker(site, host);
        outcomes.put(
            host,
            parallel.start(
                () -> {
                  RemoteWorker.Installed installed = worker.install(shipment, tracker.port());
                  started.add(host);
                  RemoteWorker.Started start = worker.start(installed, shipment, issuer);
                  long since = start.fresh() || trackerIsFresh ? beginMillis : 0;
                  return verb(start.fresh())
                      + ", "
                      + registrations.await(start.workerId(), since, () -> {}, start.log())
                      + (installed.copied() ? ", Drover copied" : "");
                }));
      }
      outcomes.forEach(
          (host, outcome) -> report.attempt(host.name(), () -> Parallel.result(outcome)));
    }
  }

  private static String verb(boolean fresh) {
    return fresh ? "started" : "already running";
  }
}

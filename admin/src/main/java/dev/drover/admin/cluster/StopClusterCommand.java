package dev.drover.admin.cluster;

import dev.drover.admin.daemon.Daemon;
import dev.drover.admin.daemon.Stopping;
import dev.drover.admin.remote.RemoteWorker;
import dev.drover.admin.site.Parallel;
import dev.drover.admin.site.Site;
import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.UserException;
import dev.drover.protocol.launch.ClassArchives;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

/** Ends every daemon that was started from here, with all of their children. */
@Command(
    name = "stop-cluster",
    description = "Stop the daemons here, and on the hosts that start-cluster started.")
public final class StopClusterCommand implements Callable<Integer> {

  private static final String NOTHING_TO_STOP = "No daemon was running.";

  private final Report report = new Report();

  @Override
  public Integer call() {
    // Settings are left unread, so that a mistake in them cannot keep a cluster from stopping.
    Site site = new Site(Installation.fromEnvironment(), new Settings(Map.of()));
    if (!Files.exists(site.installation().data())) {
      System.out.println(NOTHING_TO_STOP);
      return 0;
    }
    return ClusterLock.whileHeld(site, () -> stop(site));
  }

  private int stop(Site site) {
    StartedHosts started = new StartedHosts(site);
    try (Parallel parallel = new Parallel()) {
      Map<Host, CompletableFuture<String>> outcomes = new LinkedHashMap<>();
      for (Host host : started.read()) {
        outcomes.put(
            host,
            parallel.start(
                () -> {
                  new RemoteWorker(site, host).stop();
                  started.remove(host);
                  return "stopped";
                }));
      }
      if (!stopLocalDaemons(site) && outcomes.isEmpty()) {
        System.out.println(NOTHING_TO_STOP);
      }
      outcomes.forEach(
          (host, outcome) -> report.attempt(host.name(), () -> Parallel.result(outcome)));
    } catch (IOException e) {
      throw new UserException("Cannot tidy up " + site.runFolder() + " (" + e + ").", e);
    }
    if (report.failures() > 0) {
      throw new UserException(
          "A worker may still run on each host that failed. Run this again when they answer.");
    }
    return 0;
  }

  /** Returns whether any was running. */
  private boolean stopLocalDaemons(Site site) throws IOException {
    Map<String, ProcessHandle> running = new LinkedHashMap<>();
    for (Daemon daemon : Daemon.all(site)) {
      daemon.process().ifPresent(process -> running.put(daemon.name(), process));
    }
    if (!Stopping.stop(running.values())) {
      throw new UserException(
          "Some processes outlived SIGKILL. Run this as their owner, and look for a hung disk.");
    }
    Stopping.stop(new ClassArchives(site.installation()).builders());
    for (Daemon daemon : Daemon.all(site)) {
      daemon.forget();
    }
    Files.deleteIfExists(site.installation().trackerAddressFile());
    running.keySet().forEach(name -> report.line(name, "stopped"));
    return !running.isEmpty();
  }
}

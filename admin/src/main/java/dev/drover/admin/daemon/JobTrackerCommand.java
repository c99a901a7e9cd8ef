package dev.drover.admin.daemon;

import dev.drover.admin.credentials.CertificateAuthority;
import dev.drover.admin.site.Network;
import dev.drover.admin.site.Site;
import dev.drover.jobtracker.JobTracker;
import dev.drover.protocol.rpc.TrackerAddress;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Runs the JobTracker until it is told to end. */
@Command(name = "jobtracker", description = "Run the JobTracker in the foreground.")
public final class JobTrackerCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    Site site = Site.load();
    Daemon daemon = new Daemon(site, Daemon.JOBTRACKER);
    try (Closeable claim = daemon.become()) {
      serve(site, daemon, security(site));
    }
    return 0;
  }

  private static void serve(Site site, Daemon daemon, TrackerSecurity security) {
    try (JobTracker tracker = JobTracker.start(site.installation(), withPort(site), security)) {
      Runtime.getRuntime().addShutdownHook(new Thread(tracker::close, "stop-jobtracker"));
      RunningTracker running =
          new RunningTracker(tracker.port(), tracker.webPort(), security.spansMachines());
      TrackerAddress.write(site.installation(), running.loopbackAddress());
      daemon.announce(running.format());
      System.out.printf(
          "The JobTracker listens on port %d (%s), and logs to %s.%n",
          tracker.port(), security, Logging.fileOf(site.installation(), daemon.name()));
      tracker.awaitShutdown();
    }
  }

  /** Unless a port is set, the JobTracker listens on the one that everyone is told to dial. */
  private static Settings withPort(Site site) {
    Settings settings = site.settings();
    return Network.configuredAddress(site)
        .filter(address -> !settings.isSet(JobTrackerSettings.PORT))
        .map(address -> settings.with(JobTrackerSettings.PORT, address.port()))
        .orElse(settings);
  }

  private static TrackerSecurity security(Site site) {
    if (!Network.spansMachines(site)) {
      return TrackerSecurity.open(site.installation(), null);
    }
    CertificateAuthority authority =
        CertificateAuthority.open(site.installation(), site.settings());
    return TrackerSecurity.open(
        site.installation(),
        authority.certifyJobTracker(Network.ownNames(site)),
        authority.certifyWorker());
  }
}

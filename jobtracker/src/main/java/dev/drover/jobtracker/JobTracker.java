package dev.drover.jobtracker;

import dev.drover.jobtracker.core.Core;
import dev.drover.jobtracker.service.CoreThread;
import dev.drover.jobtracker.service.EndNotifier;
import dev.drover.jobtracker.service.JobEndings;
import dev.drover.jobtracker.service.Services;
import dev.drover.jobtracker.service.Submissions;
import dev.drover.jobtracker.store.BlobStore;
import dev.drover.jobtracker.store.History;
import dev.drover.jobtracker.store.SqliteJournal;
import dev.drover.jobtracker.web.StatusServer;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import io.grpc.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running JobTracker: it recovers the journal, then serves clients, workers and the web. */
public final class JobTracker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobTracker.class);
  private static final long CLOSE_SECONDS = 5;

  /** Closed from the last opened to the first. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final CompletableFuture<Optional<Throwable>> stopped = new CompletableFuture<>();
  private final int port;
  private final int webPort;

  private JobTracker(
      Installation installation, Settings settings, TrackerSecurity security, boolean withWeb) {
    try {
      Path folder = PrivateFiles.createFolder(installation.data().resolve("jobtracker"));
      Services services = recover(folder, settings, security);
      webPort = withWeb ? serveWeb(services, settings, security) : -1;
      Server server =
          listen(services, settings.get(JobTrackerSettings.PORT), folder.resolve("port"));
      parts.push(() -> server.shutdownNow().awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS));
      port = server.getPort();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    LOG.info("JobTracker {} is listening on port {}, {}", Installation.VERSION, port, security);
  }

  public static JobTracker start(
      Installation installation, Settings settings, TrackerSecurity security) {
    return new JobTracker(installation, settings, security, true);
  }

  public static JobTracker startWithoutWeb(
      Installation installation, Settings settings, TrackerSecurity security) {
    return new JobTracker(installation, settings, security, false);
  }

  public int port() {
    return port;
  }

  /** -1 if there is no status page. */
  public int webPort() {
    return webPort;
  }

  /** Returns once closed. Throws if the JobTracker cannot go on, after which it must be closed. */
  public void awaitShutdown() {
    Throwable failure = stopped.join().orElse(null);
    if (failure instanceof UserException) {
      throw new UserException("The JobTracker has stopped. " + failure.getMessage(), failure);
    }
    if (failure != null) {
      throw new UserException(
          "The JobTracker has stopped after a fault ("
              + failure
              + "). Its log has more. Start it again: accepted jobs will go on.",
          failure);
    }
  }

  /** Unfinished jobs go on after the next start. */
  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("The JobTracker did not stop cleanly", e);
      }
    }
    stopped.complete(Optional.empty());
  }

  private Services recover(Path folder, Settings settings, TrackerSecurity security) {
    Path file = folder.resolve("journal.db");
    BlobStore blobs = new BlobStore(folder.resolve("blobs"), settings);
    JobEndings endings = new JobEndings(own(new EndNotifier()));
    long now = System.currentTimeMillis();
    SqliteJournal journal = own(new SqliteJournal(file, settings, now));
    Core core =
        new Core(settings, journal, journal.epoch(), journal.lastJobNumber(), now, endings::ended);
    journal.replay(
        core::recoverWorker,
        job -> core.recoverJob(job, spec -> Submissions.readSplits(blobs, spec)));
    core.requireWorkerVersion(Installation.VERSION);
    History history = own(new History(file));
    CoreThread thread = own(new CoreThread(core, journal));
    journal.start(this::fail);
    thread.start(this::fail);
    return own(new Services(thread, history, blobs, endings, security, journal.epoch()));
  }

  private int serveWeb(Services services, Settings settings, TrackerSecurity security) {
    int asked = settings.get(JobTrackerSettings.WEB_PORT);
    int bound =
        own(StatusServer.start(asked, security, services.view(), services.metrics())).port();
    String scheme = security.spansMachines() ? "https://" : "http://";
    services.setStatusUrl(scheme + new HostAndPort(publicHost(settings, security), bound) + "/");
    return bound;
  }

  private static String publicHost(Settings settings, TrackerSecurity security) {
    if (!security.spansMachines()) {
      return HostAndPort.LOOPBACK;
    }
    Optional<HostAndPort> configured = settings.get(ClusterSettings.JOBTRACKER_ADDRESS);
    try {
      return configured.isPresent()
          ? configured.get().host()
          : InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return HostAndPort.LOOPBACK;
    }
  }

  /** Workers and waiting clients still dial the last port, so "any port" tries that one first. */
  private static Server listen(Services services, int port, Path lastPortFile) {
    String last =
        port == 0 && Files.exists(lastPortFile) ? PrivateFiles.read(lastPortFile).strip() : "";
    if (last.matches("\\d{1,5}")) {
      try {
        return services.listen(Integer.parseInt(last));
      } catch (IOException e) {
        LOG.warn(
            "Port {}, which the JobTracker had before, is taken. Workers must be started again.",
            last);
      }
    }
    try {
      Server server = services.listen(port);
      if (port == 0) {
        PrivateFiles.write(lastPortFile, server.getPort() + "\n");
      }
      return server;
    } catch (IOException e) {
      throw new UserException(
          "The JobTracker cannot listen on port %d (%s). Stop what is using it, or change %s in drover-site.xml."
              .formatted(
                  port,
                  e.getCause() == null ? e.getMessage() : e.getCause().getMessage(),
                  JobTrackerSettings.PORT.key()),
          e);
    }
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private void fail(Throwable failure) {
    LOG.error("The JobTracker cannot go on", failure);
    stopped.complete(Optional.of(failure));
  }
}

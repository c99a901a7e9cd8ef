package dev.drover.admin.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.admin.site.Network;
import dev.drover.admin.site.Site;
import dev.drover.protocol.UserException;
import dev.drover.protocol.rpc.TrackerAddress;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.tasktracker.TaskTracker;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a worker until it is drained or told to end. */
@Command(name = "tasktracker", description = "Run a TaskTracker in the foreground.")
public final class TaskTrackerCommand implements Callable<Integer> {
  /** What {@code --detach} prints before the worker's id. */
  public static final String STARTED = "Started worker ";

  public static final String ALREADY_RUNNING = "Already running: worker ";

  @Option(
      names = "--credential",
      paramLabel = "FILE",
      description =
          "Join the cluster that issued this credential, and keep it for later starts. With -, it"
              + " is read from standard input.")
  private @Nullable String credentialFile;

  @Option(
      names = "--jobtracker",
      paramLabel = "HOST:PORT",
      description = "With --credential: dial this address, not the one in the credential.")
  private @Nullable HostAndPort trackerAddress;

  @Option(names = "--detach", description = "Run in the background, unless it runs already.")
  private boolean detach;

  @Option(
      names = "--number",
      paramLabel = "N",
      description = "Tells several workers on one machine apart. Default: 1.")
  private int number = 1;

  @Option(
      names = "--of",
      paramLabel = "N",
      description = "How many workers share this machine's cores and memory. Default: 1.")
  private int sharers = 1;

  @Option(
      names = "--await-jobtracker",
      description = "Wait for a JobTracker that is starting with the same data folder.")
  private boolean awaitTracker;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (number < 1 || sharers < 1) {
      throw new UserException("--number and --of must be 1 or more.");
    }
    if (trackerAddress != null && credentialFile == null) {
      throw new UserException("--jobtracker goes with --credential.");
    }
    Site site = Site.load();
    Daemon daemon = Daemon.worker(site, number);
    if (credentialFile != null && daemon.process().isEmpty()) {
      keepCredential(site, credentialFile);
    }
    if (detach) {
      Daemon.Start start = daemon.startUnlessRunning(arguments(number, sharers, awaitTracker));
      System.out.println((start.isFresh() ? STARTED : ALREADY_RUNNING) + start.awaitReady());
    } else {
      serve(site, daemon);
    }
    return 0;
  }

  /** The command line of a worker in the foreground. */
  public static List<String> arguments(int number, int sharers, boolean awaitTracker) {
    return List.of(
        "tasktracker",
        "--number=" + number,
        "--of=" + sharers,
        "--await-jobtracker=" + awaitTracker);
  }

  private void serve(Site site, Daemon daemon) throws IOException, InterruptedException {
    try (Closeable claim = daemon.become();
        TaskTracker worker =
            TaskTracker.prepare(site.installation(), site.settings(), daemon.name(), sharers)) {
      Runtime.getRuntime().addShutdownHook(new Thread(worker::close, "stop-tasktracker"));
      WorkerSecurity security = security(site);
      worker.start(security);
      daemon.announce(worker.workerId());
      System.out.printf(
          "Worker %s takes tasks from %s, and logs to %s.%n",
          worker.workerId(),
          security.trackerAddress(),
          Logging.fileOf(site.installation(), daemon.name()));
      worker.awaitShutdown();
    }
  }

  private void keepCredential(Site site, String source) throws IOException {
    Credential credential;
    try {
      credential =
          source.equals("-")
              ? Credential.parse(new String(System.in.readAllBytes(), UTF_8))
              : Credential.read(Path.of(source));
    } catch (IllegalArgumentException e) {
      throw new UserException("Standard input is not a credential: " + e.getMessage() + ".", e);
    }
    if (credential.authorityPem() != null && credential.identity() == null) {
      throw new UserException(
          "That is a user's credential. Issue one for this worker with --role worker.");
    }
    (trackerAddress == null ? credential : credential.withAddress(trackerAddress))
        .write(Credential.workerFile(site.installation()));
  }

  private WorkerSecurity security(Site site) {
    Daemon tracker = new Daemon(site, Daemon.JOBTRACKER);
    if (awaitTracker) {
      Waiting.until(Daemon.START_LIMIT, () -> tracker.announcement().isPresent());
    }
    Path file = Credential.workerFile(site.installation());
    if (!Files.exists(file)) {
      throw new UserException(
          "This worker has no credential. On the JobTracker's machine run 'drover credentials issue"
              + " NAME --role worker', and pass the file with --credential.");
    }
    Credential credential = Credential.read(file);
    HostAndPort address =
        Optional.ofNullable(credential.address())
            .map(issued -> Network.configuredAddress(site).orElse(issued))
            .or(() -> TrackerAddress.read(site.installation()))
            .orElseThrow(
                () ->
                    new UserException(
                        "No JobTracker has been started here. Run 'drover jobtracker' first, or"
                            + " join another machine's cluster with --credential."));
    return new WorkerSecurity(address, credential, credential.identity());
  }
}

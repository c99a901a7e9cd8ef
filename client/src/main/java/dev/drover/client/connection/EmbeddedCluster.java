package dev.drover.client.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.protocol.launch.Jvm;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A private cluster in a process of its own, which ends when its standard input closes, and so
 * cannot outlive this JVM.
 */
public final class EmbeddedCluster implements AutoCloseable {
  private static final String READY = "ready ";
  private static final int STOP_SECONDS = 20;

  /** The daemons of one driver's jobs do too little to repay much compiling. */
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:TieredStopAtLevel=1",
          "-XX:Tier3InvocationThreshold=2000",
          "-XX:Tier3MinInvocationThreshold=1000",
          "-XX:Tier3CompileThreshold=15000");

  private static final Map<String, EmbeddedCluster> SHARED = new HashMap<>();

  private static final Map<String, Runnable> HOLDS = new ConcurrentHashMap<>();

  private final Installation installation;
  private final Process process;
  private @Nullable Endpoint endpoint;
  private @Nullable String startFailure;

  private EmbeddedCluster(Installation installation, Process process) {
    this.installation = installation;
    this.process = process;
  }

  /** Starts a cluster from an installation's home, and does not wait for it. */
  public static EmbeddedCluster start(Path home) throws IOException {
    return start(new Installation(home, home.resolve("conf"), home.resolve("data")));
  }

  private static EmbeddedCluster start(Installation installation) throws IOException {
    if (!Site.isHome(installation.home())) {
      throw new ClusterException(
          "No Drover cluster is running or configured. Start one with start-cluster.sh, set"
              + " drover.jobtracker.address, or set DROVER_HOME to run on an embedded cluster.");
    }
    Path data = Files.createTempDirectory("drover-embedded-");
    List<String> command = Jvm.DAEMON.command(installation, JVM_OPTIONS, List.of());
    command.addAll(List.of("embedded", data.toString()));
    return new EmbeddedCluster(
        new Installation(installation.home(), installation.conf(), data),
        new ProcessBuilder(command).redirectErrorStream(true).start());
  }

  /** The one for all jobs of this JVM that name the same folders. */
  static synchronized EmbeddedCluster shared(Installation installation) throws IOException {
    EmbeddedCluster cluster = SHARED.get(key(installation));
    if (cluster == null) {
      cluster = start(installation);
      SHARED.put(key(installation), cluster);
      Runtime.getRuntime()
          .addShutdownHook(new Thread(cluster::closeAtExit, "drover-embedded-stop"));
    }
    return cluster;
  }

  static synchronized boolean isShared(Installation installation) {
    return SHARED.containsKey(key(installation));
  }

  /** A driver may end without waiting for its job. Unless a signal ended it, this runs first. */
  public static void holdOpen(String jobId, Runnable waitForJob) {
    HOLDS.put(jobId, waitForJob);
  }

  public static void release(String jobId) {
    HOLDS.remove(jobId);
  }

  private void closeAtExit() {
    try {
      if (!HOLDS.isEmpty() && !isEndingBySignal()) {
        HOLDS.values().forEach(Runnable::run);
      }
    } finally {
      close();
    }
  }

  /** The JVM exits on a thread that it names after the signal. */
  private static boolean isEndingBySignal() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().matches("SIG[A-Z]+ handler"));
  }

  private static String key(Installation installation) {
    return installation.conf() + "\n" + installation.data();
  }

  /** Waits until the cluster is ready, and returns what sends a job to it. */
  public Map<String, String> clientSettings() throws IOException {
    return Map.of(
        ClusterSettings.JOBTRACKER_ADDRESS.key(),
        endpoint().address().toString(),
        Installation.CONF_KEY,
        installation.conf().toString(),
        Installation.DATA_KEY,
        installation.data().toString());
  }

  synchronized Endpoint endpoint() throws IOException {
    if (endpoint == null && startFailure == null) {
      readStartMessage();
    }
    if (endpoint == null) {
      throw new ClusterException(startFailure);
    }
    if (!process.isAlive()) {
      throw new ClusterException(
          "The embedded cluster ended with exit code %d. Run the job again; a cluster from start-cluster.sh keeps a log."
              .formatted(process.exitValue()));
    }
    return endpoint;
  }

  private void readStartMessage() throws IOException {
    BufferedReader output = process.inputReader(UTF_8);
    StringBuilder complaint = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(READY)) {
        HostAndPort address = HostAndPort.parse(line.substring(READY.length()));
        endpoint =
            new Endpoint(address, Credential.read(Credential.clientFile(installation)), true);
        Thread relay = new Thread(() -> relay(output), "drover-embedded-output");
        relay.setDaemon(true);
        relay.start();
        return;
      }
      complaint.append(line).append('\n');
    }
    startFailure = "The embedded cluster did not start. " + complaint.toString().strip();
  }

  private static void relay(BufferedReader output) {
    output.lines().forEach(System.err::println);
  }

  /** Returns once the daemons and their children have ended and their files are gone. */
  @Override
  public void close() {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
        process.destroyForcibly().waitFor();
      }
      // Only a process that ends in good order removes its own folder.
      if (process.exitValue() != 0) {
        FileUtils.deleteQuietly(installation.data().toFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

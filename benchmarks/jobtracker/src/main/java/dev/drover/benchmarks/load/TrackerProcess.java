package dev.drover.benchmarks.load;

import dev.drover.protocol.rpc.TrackerAddress;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The packaged JobTracker in a JVM of its own, with default settings and a fresh journal. */
public final class TrackerProcess implements AutoCloseable {
  public final Installation installation;
  public final HostAndPort address;
  private final Process process;

  public TrackerProcess(List<String> jvmOptions) throws IOException, InterruptedException {
    Path data = Files.createTempDirectory("drover-load");
    Installation usual = Installation.fromEnvironment();
    installation = new Installation(usual.home(), data, data);
    String anyPort = "<property><name>%s</name><value>0</value></property>";
    Files.writeString(
        installation.siteFile(),
        "<configuration>"
            + anyPort.formatted(JobTrackerSettings.PORT.key())
            + anyPort.formatted(JobTrackerSettings.WEB_PORT.key())
            + "</configuration>");
    Path output = data.resolve("output.txt");
    ProcessBuilder launcher =
        new ProcessBuilder(usual.home().resolve("bin/drover").toString(), "jobtracker")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    Map<String, String> environment = launcher.environment();
    environment.put("DROVER_DATA_DIR", data.toString());
    environment.put("DROVER_CONF_DIR", data.toString());
    environment.put("DROVER_JOBTRACKER_OPTS", String.join(" ", jvmOptions));
    environment.putIfAbsent("DROVER_ARCHIVE_DIR", usual.data().resolve("archives").toString());
    process = launcher.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Optional<HostAndPort> listening = Optional.empty();
    while (listening.isEmpty()) {
      if (!process.isAlive()) {
        throw new IOException("The JobTracker did not start: " + Files.readString(output));
      }
      Thread.sleep(50);
      listening = TrackerAddress.read(installation);
    }
    address = listening.get();
  }

  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** What survives a full collection, which this causes. */
  long liveHeapBytes() throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process histogram =
        new ProcessBuilder(jcmd.toString(), Long.toString(process.pid()), "GC.class_histogram")
            .start();
    String text =
        new String(histogram.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    process.onExit().join();
    try (Stream<Path> files = Files.walk(installation.data())) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}

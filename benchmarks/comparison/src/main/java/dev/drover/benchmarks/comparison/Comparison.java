package dev.drover.benchmarks.comparison;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times whole commands on Drover and on Hadoop's tuned local runner, and compares their output. */
@Command(
    name = "benchmarks/run compare",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Uses the running cluster, or else the embedded one.")
public final class Comparison implements Callable<Integer> {
  private enum Engine {
    HADOOP,
    DROVER
  }

  private final java.nio.file.Path home = java.nio.file.Path.of(System.getenv("DROVER_HOME"));

  @Parameters(paramLabel = "WORKLOAD", description = "All, if none is named.")
  private List<String> names = List.of();

  @Option(names = "--folder", description = "A URI for inputs and output; inputs are kept.")
  private String folder = home.resolve("target/comparison").toUri().toString();

  @Option(names = "--runs", description = "The median is reported.")
  private int runs = 3;

  @Option(names = "--scale", description = "Multiplies the size of each input file.")
  private double scale = 1;

  @Option(names = "--seed")
  private long seed = 1;

  @Option(names = "--limit", description = "Seconds after which a run is stopped.")
  private int limitSeconds = 600;

  @Option(names = "--drover-only", description = "For tuning; the output is not checked.")
  private boolean droverOnly;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Comparison()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Workload> all = Workload.all(home);
    List<String> known = all.stream().map(Workload::name).toList();
    if (!known.containsAll(names)) {
      System.err.println("The workloads are: " + String.join(", ", known));
      return 2;
    }
    boolean agreed = true;
    for (Workload workload : all) {
      if (names.isEmpty() || names.contains(workload.name())) {
        agreed &= compare(workload);
      }
    }
    return agreed ? 0 : 1;
  }

  private boolean compare(Workload workload) throws IOException, InterruptedException {
    Path out = new Path(folder, "out");
    FileSystem fileSystem = out.getFileSystem(new Configuration());
    List<String> job = workload.command(prepare(fileSystem, workload.input()), out.toString());
    double[] hadoopSeconds = new double[runs];
    double[] droverSeconds = new double[runs];
    Set<Long> digests = new HashSet<>();
    for (int run = 0; run < runs; run++) {
      for (Engine engine : droverOnly ? List.of(Engine.DROVER) : List.of(Engine.values())) {
        fileSystem.delete(out, true);
        double taken = time(engine, job);
        (engine == Engine.HADOOP ? hadoopSeconds : droverSeconds)[run] = taken;
        if (taken < limitSeconds && !droverOnly) {
          digests.add(OutputDigest.of(fileSystem, out, workload.input() == Input.SEQUENCE_FILES));
        }
      }
    }
    fileSystem.delete(out, true);
    double drover = median(droverSeconds);
    if (droverOnly) {
      System.out.printf(Locale.ROOT, "%-22s drover %6.2f s%n", workload.name(), drover);
      return true;
    }
    double hadoop = median(hadoopSeconds);
    System.out.printf(
        Locale.ROOT,
        "%-22s hadoop %6.2f s  drover %6.2f s  %5.2fx%s%s%n",
        workload.name(),
        hadoop,
        drover,
        hadoop / drover,
        Math.max(hadoop, drover) >= limitSeconds ? "  stopped at the limit, so not compared" : "",
        digests.size() > 1 ? "  OUTPUT DIFFERS" : "");
    return digests.size() <= 1;
  }

  private String prepare(FileSystem fileSystem, Input input) throws IOException {
    Path path = new Path(folder, input.name().toLowerCase(Locale.ROOT) + '-' + scale + '-' + seed);
    if (!fileSystem.exists(path)) {
      Path draft = path.suffix(".draft");
      input.write(fileSystem, draft, scale, seed);
      fileSystem.rename(draft, path);
    }
    return path.toString();
  }

  private double time(Engine engine, List<String> job) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(launcher(engine));
    command.addAll(job);
    File log = home.resolve("target/comparison.log").toFile();
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log);
    builder.environment().put("HADOOP_CLASSPATH", Workload.avroJar(home));
    long start = System.nanoTime();
    Process process = builder.start();
    if (!process.waitFor(limitSeconds, TimeUnit.SECONDS)) {
      process.destroyForcibly().waitFor();
    } else if (process.exitValue() != 0) {
      throw new IOException(command + " failed:\n" + Files.readString(log.toPath()));
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** Hadoop runs from its own unpatched jars, with the settings in {@code hadoop-conf}. */
  private List<String> launcher(Engine engine) {
    if (engine == Engine.DROVER) {
      return List.of(home.resolve("bin/drover").toString(), "jar");
    }
    return List.of(
        System.getProperty("java.home") + "/bin/java",
        "-XX:+UseParallelGC",
        "-Dcomparison.cores=" + Runtime.getRuntime().availableProcessors(),
        "-cp",
        home
            + "/benchmarks/comparison/hadoop-conf:"
            + home
            + "/target/lib/hadoop/*:"
            + Workload.avroJar(home),
        "org.apache.hadoop.util.RunJar");
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}

package dev.drover.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.RunJar;

/** Hadoop's own local runner, on Hadoop's unpatched jars: what Drover's results must equal. */
public final class HadoopOracle {
  private static final Map<String, String> SETTINGS =
      Map.of(
          MRConfig.FRAMEWORK_NAME, "local",
          Job.COMPLETION_POLL_INTERVAL_KEY, "10",
          Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, "10",
          MRJobConfig.IO_SORT_MB, "8");

  private HadoopOracle() {}

  /** A new configuration whose jobs run in this JVM, with their scratch files in a given folder. */
  public static JobConf configuration(Path scratch) {
    JobConf configuration = new JobConf();
    settings(scratch).forEach(configuration::set);
    // The cached local file system may be the one that Drover's client installed.
    configuration.setClass("fs.file.impl", LocalFileSystem.class, FileSystem.class);
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    return configuration;
  }

  /** As {@code hadoop jar}, in a JVM without any of Drover, working in the given folder. */
  public static Command jar(Path folder, Object... jarAndArguments) throws IOException {
    Path scratch = Files.createTempDirectory(folder, "hadoop");
    SiteFile.write(scratch.resolve("mapred-site.xml"), settings(scratch));
    return stockClient(List.of(scratch), RunJar.class.getName(), Arrays.asList(jarAndArguments))
        .in(folder);
  }

  /** Runs a main class on Hadoop's client libraries, followed by more class-path entries. */
  public static Command stockClient(List<Path> added, Object... mainClassAndArguments) {
    String classPath =
        Stream.concat(
                Stream.of(
                    Product.lib().resolve("hadoop/*"), JobJar.locationOf(LocalJobRunner.class)),
                added.stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    return Command.of(
        Product.java(),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Dlog4j.configuration=" + HadoopOracle.class.getResource("/log4j.properties"),
        "-cp",
        classPath,
        Arrays.asList(mainClassAndArguments));
  }

  private static Map<String, String> settings(Path scratch) {
    Map<String, String> settings = new HashMap<>(SETTINGS);
    settings.put(MRConfig.LOCAL_DIR, scratch.resolve("local").toString());
    settings.put("mapreduce.jobtracker.staging.root.dir", scratch.resolve("staging").toString());
    return settings;
  }
}

package dev.drover.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** A real cluster on loopback, run by the product's own scripts in a temporary folder. */
public final class TestCluster implements AutoCloseable {
  private static final Pattern STATUS_LINK = Pattern.compile("https?://\\S+token=\\S+");
  private static @Nullable TestCluster shared;

  private final Path root;
  private final int workerCount;
  private final Map<String, String> environment;
  private final Thread closeAtExit = new Thread(this::discard, "discard-test-cluster");
  private String startOutput = "";

  private TestCluster(Builder builder) throws IOException {
    root = Files.createTempDirectory("drover-test");
    workerCount = builder.workers;
    environment = Map.copyOf(builder.environment);
    Runtime.getRuntime().addShutdownHook(closeAtExit);
    Files.createDirectories(confDir());
    Files.createDirectories(dataDir());
    Files.createDirectories(workDir());
    Map<String, String> settings = new TreeMap<>(builder.settings);
    // Fixed for the cluster's life, so that a restarted JobTracker is found again.
    settings.putIfAbsent("drover.jobtracker.port", Integer.toString(freePort()));
    SiteFile.write(confDir().resolve("drover-site.xml"), settings);
    // Pig insists on finding this file.
    SiteFile.write(confDir().resolve("core-site.xml"), Map.of());
  }

  /**
   * The cluster of all tests in this JVM that break nothing. Its two workers have one core each, so
   * that reducers both read map output directly and fetch it.
   */
  public static synchronized TestCluster shared() {
    if (shared == null) {
      shared = builder().workers(2).start();
    }
    return shared;
  }

  /** For a private cluster: one worker with one core and 4 GB, unless told otherwise. */
  public static Builder builder() {
    return new Builder();
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path confDir() {
    return root.resolve("conf");
  }

  public Path dataDir() {
    return root.resolve("data");
  }

  /** Runs {@code bin/start-cluster.sh}, which starts only the daemons that are not running. */
  public void start() {
    startOutput =
        script("start-cluster.sh", "--workers", workerCount).run().requireSuccess().text();
  }

  /** Runs {@code bin/stop-cluster.sh}. The cluster's folders stay until {@link #close}. */
  public void stop() {
    script("stop-cluster.sh").run().requireSuccess();
  }

  /** The link, with its token, that the latest start printed. */
  public URI statusLink() {
    Matcher link = STATUS_LINK.matcher(startOutput);
    if (!link.find()) {
      throw new AssertionError("No status link in: " + startOutput);
    }
    return URI.create(link.group());
  }

  /** Runs {@code bin/drover} to its end. */
  public CommandResult drover(Object... arguments) {
    return script("drover", arguments).run();
  }

  /** A script of {@code bin/}, set up for this cluster. */
  public Command script(String name, Object... arguments) {
    return command(Product.home().resolve("bin").resolve(name), Arrays.asList(arguments));
  }

  /** Any program, with this cluster's variables in its environment. */
  public Command command(Object... words) {
    Command command =
        Command.of(words)
            .in(workDir())
            .environment("DROVER_CONF_DIR", confDir())
            .environment("DROVER_DATA_DIR", dataDir())
            .environment("DROVER_ARCHIVE_DIR", Product.archives());
    environment.forEach(command::environment);
    return command;
  }

  /** What makes a job of this JVM run on this cluster. */
  public Map<String, String> clientSettings() {
    return Map.of(
        MRConfig.FRAMEWORK_NAME,
        "drover",
        "drover.conf.dir",
        confDir().toString(),
        "drover.data.dir",
        dataDir().toString());
  }

  /** A new configuration that submits from this JVM, as a stock Hadoop client would. */
  public JobConf configuration() {
    JobConf configuration = new JobConf();
    clientSettings().forEach(configuration::set);
    return configuration;
  }

  /** A new job whose jar holds the given classes: see {@link JobJar#of}. */
  public Job newJob(Class<?>... jobClasses) throws IOException {
    Job job = Job.getInstance(configuration());
    if (jobClasses.length > 0) {
      job.setJar(JobJar.of(jobClasses).toString());
    }
    return job;
  }

  public ProcessHandle jobTracker() {
    return daemon("jobtracker");
  }

  /** Workers are numbered from 1. */
  public ProcessHandle worker(int number) {
    return daemon("tasktracker-" + number);
  }

  public List<ProcessHandle> workers() {
    return IntStream.rangeClosed(1, workerCount).mapToObj(this::worker).toList();
  }

  /** The child JVMs, idle or busy, of all workers. */
  public List<ProcessHandle> children() {
    return processes().stream().filter(Processes::isChild).toList();
  }

  /** Every process that this cluster or its commands started and that still runs, orphans too. */
  public List<ProcessHandle> processes() {
    return Processes.startedWith(dataDir());
  }

  /** Kills what still runs and removes the folders. The logs go to {@code target/cluster-logs}. */
  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(closeAtExit);
    discard();
  }

  private void discard() {
    for (List<ProcessHandle> left = processes(); !left.isEmpty(); left = processes()) {
      left.forEach(ProcessHandle::destroyForcibly);
      left.forEach(Processes::kill);
    }
    File logs = dataDir().resolve("logs").toFile();
    try {
      if (logs.isDirectory()) {
        FileUtils.copyDirectory(
            logs, new File("target/cluster-logs", root.getFileName().toString()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      FileUtil.fullyDelete(root.toFile(), true);
    }
  }

  private Path workDir() {
    return root.resolve("work");
  }

  private ProcessHandle daemon(String name) {
    try {
      String pid = Files.readString(dataDir().resolve("run/" + name + ".pid")).strip();
      return ProcessHandle.of(Long.parseLong(pid))
          .orElseThrow(() -> new AssertionError(name + " is not running"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The shape of a private cluster. */
  public static final class Builder {
    private final Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "drover.web.port", "0",
                "drover.tasktracker.cores", "1",
                "drover.tasktracker.memory.mb", "4096"));
    private final Map<String, String> environment = new HashMap<>();
    private int workers = 1;

    private Builder() {}

    public Builder workers(int count) {
      workers = count;
      return this;
    }

    /** A setting of {@code drover-site.xml}. */
    public Builder set(String key, Object value) {
      settings.put(key, value.toString());
      return this;
    }

    /** A variable for the daemons and every command. */
    public Builder environment(String name, Object value) {
      environment.put(name, value.toString());
      return this;
    }

    /** Makes the folders and starts nothing, so that jobs run on an embedded cluster. */
    public TestCluster prepare() {
      try {
        return new TestCluster(this);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public TestCluster start() {
      TestCluster cluster = prepare();
      cluster.start();
      return cluster;
    }
  }
}

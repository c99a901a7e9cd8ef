package dev.drover.testkit;

import dev.drover.client.connection.EmbeddedCluster;
import dev.drover.client.provider.DroverProvider;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;

/**
 * A private cluster for tests: the real daemons and forked task JVMs, on loopback, in temporary
 * folders. Tasks see the test's class path, so a job needs no jar.
 *
 * <pre>{@code
 * try (DroverCluster cluster = DroverCluster.start()) {
 *   Job job = cluster.newJob();
 *   ...
 *   assertTrue(job.waitForCompletion(false));
 * }
 * }</pre>
 */
public final class DroverCluster implements AutoCloseable {
  private final Path home;
  private final EmbeddedCluster daemons;
  private final Map<String, String> jobSettings;

  private DroverCluster(Path home, EmbeddedCluster daemons, Map<String, String> jobSettings) {
    this.home = home;
    this.daemons = daemons;
    this.jobSettings = jobSettings;
  }

  public static DroverCluster start() throws IOException {
    return start(Map.of());
  }

  /** Takes the settings that {@code drover-site.xml} would hold. Returns once jobs can be sent. */
  public static DroverCluster start(Map<String, String> siteSettings) throws IOException {
    Path home = Files.createTempDirectory("drover-testkit-");
    EmbeddedCluster daemons = null;
    try {
      String libraries = String.join(",", TestInstallation.unpack(home));
      writeSiteFile(home, siteSettings);
      daemons = EmbeddedCluster.start(home);
      Map<String, String> jobSettings = new HashMap<>(siteSettings);
      jobSettings.putAll(daemons.clientSettings());
      jobSettings.put(MRConfig.FRAMEWORK_NAME, DroverProvider.NAME);
      jobSettings.put("tmpjars", libraries); // The key behind -libjars.
      return new DroverCluster(home, daemons, jobSettings);
    } catch (IOException | RuntimeException e) {
      if (daemons != null) {
        daemons.close();
      }
      FileUtils.deleteQuietly(home.toFile());
      throw e;
    }
  }

  /** A new configuration whose jobs run here, for {@code ToolRunner} or either API. */
  public JobConf configuration() {
    JobConf conf = new JobConf();
    jobSettings.forEach(conf::set);
    return conf;
  }

  public Job newJob() throws IOException {
    return Job.getInstance(configuration());
  }

  /** Ends the cluster's processes, with any job that still runs, and removes its files. */
  @Override
  public void close() {
    daemons.close();
    FileUtils.deleteQuietly(home.toFile());
  }

  private static void writeSiteFile(Path home, Map<String, String> settings) throws IOException {
    Configuration site = new Configuration(false);
    settings.forEach(site::set);
    Path file = Files.createDirectory(home.resolve("conf")).resolve("drover-site.xml");
    try (OutputStream out = Files.newOutputStream(file)) {
      site.writeXml(out);
    }
  }
}

package dev.drover.child.isolation;

import dev.drover.child.loading.JobClassPath;
import dev.drover.protocol.message.Property;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.statistics.impl.IOStatisticsContextIntegration;
import org.apache.hadoop.hdfs.ClientContext;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.compress.CodecPool;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.WeakReferenceMap;
import org.jspecify.annotations.Nullable;

/** What Hadoop's libraries keep for the life of a JVM, on the assumption that it runs one task. */
public final class HadoopState {
  /** The keys that Hadoop reads once in a JVM, or once for each connection. */
  private static final List<String> LASTING_KEYS =
      List.of(
          "hadoop.security.",
          "hadoop.rpc.",
          "hadoop.kerberos.",
          "hadoop.user.",
          "ipc.",
          "dfs.client.",
          "dfs.domain.",
          "mapreduce.job.counters.");

  private final JobConf defaults;
  private final List<?> defaultResources;
  private final Object deprecations;
  private final HeldConnections connections = new HeldConnections();
  private @Nullable List<Property> lastProperties;
  private @Nullable List<Property> lastingSettings;
  private boolean jobSuppliesFileSystems;

  public HadoopState() {
    // Adding a default resource makes every configuration parse itself again, so HDFS goes first.
    HdfsConfiguration.init();
    defaults = new JobConf();
    defaultResources = List.copyOf(defaultResources());
    deprecations = Objects.requireNonNull(deprecations().get());
    // These look for providers through the class loader of whichever thread comes first.
    CompressionCodecFactory.getCodecClasses(defaults);
    SecurityUtil.setConfiguration(defaults);
  }

  public Configuration defaults() {
    return defaults;
  }

  /** Has Hadoop read a job's lasting settings, unless they are those of the job before. */
  public void adopt(List<Property> properties, JobConf taskConf) throws IOException {
    if (properties == lastProperties) {
      return;
    }
    lastProperties = properties;
    List<Property> settings = lastingSettings(properties);
    if (!settings.equals(lastingSettings)) {
      lastingSettings = null;
      Configuration conf = new Configuration(taskConf);
      Internals.write(Limits.class, "isInited", null, false);
      Limits.init(conf);
      UserGroupInformation.setConfiguration(conf);
      SecurityUtil.setConfiguration(conf);
      FileSystem.getFileSystemClass("file", null);
      Internals.staticMap(ClientContext.class, "CACHES").clear();
      connections.renew(conf);
      lastingSettings = settings;
    }
  }

  /** Lets Hadoop find the file systems and codecs that a job's jars declare as services. */
  public void offerServices(JobClassPath classPath, JobConf conf) throws IOException {
    jobSuppliesFileSystems = !classPath.providers(FileSystem.class).isEmpty();
    if (jobSuppliesFileSystems) {
      forgetFileSystemClasses();
    }
    List<String> codecs = new ArrayList<>(classPath.providers(CompressionCodec.class));
    if (!codecs.isEmpty()) {
      codecs.addAll(
          conf.getTrimmedStringCollection(CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY));
      conf.set(CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY, String.join(",", codecs));
    }
  }

  /** Gives each registered comparator the new configuration that its constructor would. */
  public void renewComparators(ClassLoader loader) {
    for (Object comparator : Internals.comparators().values()) {
      Configuration conf = new Configuration();
      conf.setClassLoader(loader);
      Internals.write(WritableComparator.class, "conf", comparator, conf);
    }
  }

  /** A file system holds a task's configuration and working directory, so none is kept. */
  public void closeFileSystems() throws IOException {
    FileSystem.closeAll();
  }

  /**
   * Drops what Hadoop holds of a task: its configuration, its classes and its statistics. Returns
   * what cannot be undone, or null.
   */
  public @Nullable String restore() throws IOException {
    defaultResources().retainAll(defaultResources);
    deprecations().set(deprecations);
    FileSystem.clearStatistics();
    // It gains an entry for each thread that does I/O, and never loses one.
    ((WeakReferenceMap<?, ?>)
            Internals.read(IOStatisticsContextIntegration.class, "ACTIVE_IOSTATS_CONTEXT", null))
        .clear();
    if (jobSuppliesFileSystems) {
      jobSuppliesFileSystems = false;
      forgetFileSystemClasses();
      FileSystem.getFileSystemClass("file", null);
    }
    forgetJobClasses(Internals.staticMap(FileSystem.class, "statisticsTable"));
    forgetJobClasses(Internals.staticMap(ReflectionUtils.class, "CONSTRUCTOR_CACHE"));
    Internals.write(ReflectionUtils.class, "serialFactory", null, null);
    Internals.staticMap(CodecPool.class, "compressorPool").clear();
    Internals.staticMap(CodecPool.class, "decompressorPool").clear();
    return restoreComparators();
  }

  /** Each of Hadoop's key classes registers its own nested {@code Comparator}. */
  private static @Nullable String restoreComparators() {
    for (Map.Entry<?, ?> entry : Internals.comparators().entrySet()) {
      Class<?> key = (Class<?>) entry.getKey();
      WritableComparator comparator = (WritableComparator) entry.getValue();
      // The job's own setConf would be code run outside its task.
      Internals.write(WritableComparator.class, "conf", comparator, null);
      if (!JobClassPath.isJobClass(key)
          && !comparator.getClass().getName().equals(key.getName() + "$Comparator")) {
        return "a task registered another comparator for " + key.getName();
      }
    }
    return null;
  }

  private static List<?> defaultResources() {
    return (List<?>) Internals.read(Configuration.class, "defaultResources", null);
  }

  @SuppressWarnings("unchecked") // The type of its content is private.
  private static AtomicReference<Object> deprecations() {
    return (AtomicReference<Object>)
        Internals.read(Configuration.class, "deprecationContext", null);
  }

  private static void forgetJobClasses(Map<?, ?> byClass) {
    byClass.keySet().removeIf(type -> JobClassPath.isJobClass((Class<?>) type));
  }

  private static void forgetFileSystemClasses() {
    Internals.staticMap(FileSystem.class, "SERVICE_FILE_SYSTEMS").clear();
    Internals.write(FileSystem.class, "FILE_SYSTEMS_LOADED", null, false);
  }

  private static List<Property> lastingSettings(List<Property> properties) {
    List<Property> settings = new ArrayList<>();
    for (Property property : properties) {
      for (String prefix : LASTING_KEYS) {
        if (property.getName().startsWith(prefix)) {
          settings.add(property);
        }
      }
    }
    return settings;
  }
}

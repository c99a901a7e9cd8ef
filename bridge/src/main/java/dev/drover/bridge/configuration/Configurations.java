package dev.drover.bridge.configuration;

import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.Property;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;

/** Carries a job's configuration from the client to its tasks. */
public final class Configurations {
  /** The source of a value that came from a client's defaults, or from {@link #setDefault}. */
  public static final String DEFAULT_SOURCE = "mapred-default.xml";

  private static final Set<String> DEFAULT_SOURCES =
      Set.of(
          DEFAULT_SOURCE,
          "core-default.xml",
          "hdfs-default.xml",
          "hdfs-rbf-default.xml",
          "yarn-default.xml");

  /** For each of a client's site files, the one that gives its values to a task. */
  private static final Map<String, String> SITE_FILES =
      Map.of(
          "core-site.xml",
          "core-site.xml",
          "drover-site.xml",
          "core-site.xml",
          "hdfs-site.xml",
          "hdfs-site.xml",
          "mapred-site.xml",
          "mapred-site.xml",
          "yarn-site.xml",
          "yarn-site.xml");

  private Configurations() {}

  /** Returns whether neither the job nor a site file has given the key a value. */
  public static boolean isDefault(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources == null || DEFAULT_SOURCES.contains(sources[0]) || conf.getRaw(key) == null;
  }

  /** Sets a value on which the job and the site files are silent. It still counts as default. */
  public static void setDefault(Configuration conf, String key, String value) {
    if (isDefault(conf, key)) {
      conf.set(key, value, DEFAULT_SOURCE);
    }
  }

  /** Lists the raw values in order of name, so that equal configurations give equal bytes. */
  public static JobConfiguration toMessage(Configuration conf) {
    Map<String, String> values = new TreeMap<>();
    for (Map.Entry<String, String> entry : conf) {
      values.put(entry.getKey(), entry.getValue());
    }
    Set<String> finalKeys = conf.getFinalParameters();
    JobConfiguration.Builder message = JobConfiguration.newBuilder();
    for (Map.Entry<String, String> entry : values.entrySet()) {
      String key = entry.getKey();
      // A deprecated key stays beside its successor once set, with no source and maybe an old
      // value.
      boolean alias = Configuration.isDeprecated(key);
      message.addProperties(
          Property.newBuilder()
              .setName(key)
              .setValue(alias ? Objects.requireNonNullElse(conf.getRaw(key), "") : entry.getValue())
              .setFromDefault(!alias && isDefault(conf, key))
              .setSiteFile(siteFile(conf, key))
              .setIsFinal(finalKeys.contains(key)));
    }
    return message.build();
  }

  /**
   * Lays a job's values over a copy of {@code defaults}, with the effect that loading {@code
   * job.xml} has in Hadoop: an empty value is no value, and a resource added later overrides all
   * but the final ones.
   */
  public static JobConf toJobConf(JobConfiguration message, Configuration defaults) {
    JobConf conf = new JobConf(defaults);
    List<Property> changed = new ArrayList<>();
    for (Property property : message.getPropertiesList()) {
      if (!JobXml.canHold(property)) {
        conf.set(property.getName(), property.getValue());
      } else if (!property.getFromDefault()
          || !property.getValue().equals(conf.getRaw(property.getName()))) {
        changed.add(property);
      }
    }
    conf.addResource(JobXml.inMemory(JobXml.FILE_NAME, changed));
    return conf;
  }

  /** Rebuilds the client's site files, by name, from the values that the job left as they were. */
  public static Map<String, URL> siteFiles(JobConfiguration message) {
    Map<String, List<Property>> byFile = new HashMap<>();
    for (Property property : message.getPropertiesList()) {
      if (!property.getSiteFile().isEmpty()) {
        byFile.computeIfAbsent(property.getSiteFile(), name -> new ArrayList<>()).add(property);
      }
    }
    Map<String, URL> files = new HashMap<>();
    byFile.forEach((name, properties) -> files.put(name, JobXml.inMemory(name, properties)));
    return files;
  }

  private static String siteFile(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources == null ? "" : SITE_FILES.getOrDefault(sources[0], "");
  }
}

package dev.drover.child.loading;

import dev.drover.protocol.message.LocalJob;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.util.StringUtils;

/**
 * Where a job's loader looks first.
 *
 * @param inJvm the job's classes are on the JVM's own class path, so the loader defines none
 * @param systemClasses if not empty, the job's jars come first for all names but these
 */
record SearchOrder(boolean inJvm, List<String> systemClasses) {
  /** Hadoop's Text and Path carry this annotation, and a job's copy of Avro must recognise it. */
  private static final String AVRO_STRINGABLE = "org.apache.avro.reflect.Stringable";

  /**
   * Parts of Hadoop's class path of which each loader defines its own copy. They keep a job's state
   * or classes in static fields, or look classes up through their own loader, and so would see an
   * earlier job or none. The shared classes that tasks use do not pass their types around.
   */
  private static final List<String> COPIED =
      List.of(
          "com.google.common.",
          "com.google.gson.",
          "com.google.thirdparty.",
          "io.netty.",
          "org.apache.avro.",
          "org.apache.commons.lang3.ClassUtils",
          "org.apache.commons.lang3.SerializationUtils",
          "org.apache.hadoop.fs.AvroFSInput",
          "org.apache.hadoop.io.file.tfile.",
          "org.apache.hadoop.io.serializer.JavaSerialization",
          "org.apache.hadoop.io.serializer.avro.",
          "org.apache.hadoop.mapred.join.",
          "org.apache.hadoop.mapred.lib.aggregate.",
          "org.apache.hadoop.mapred.lib.db.",
          "org.apache.hadoop.mapreduce.lib.aggregate.",
          "org.apache.hadoop.mapreduce.lib.db.",
          "org.apache.hadoop.mapreduce.lib.join.");

  static SearchOrder of(LocalJob job, Configuration conf) {
    List<String> systemClasses = new ArrayList<>();
    boolean isolated = conf.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false);
    if (isolated) {
      systemClasses.addAll(
          conf.getTrimmedStringCollection(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES));
    }
    if (systemClasses.isEmpty() && (isolated || job.getJob().getSpec().getUserClasspathFirst())) {
      systemClasses.addAll(
          StringUtils.getTrimmedStringCollection(ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT));
      // A second copy of the API would not fit the binding that leads to the attempt's log.
      systemClasses.add("org.slf4j.");
    }
    return new SearchOrder(job.getClasspathInJvm(), List.copyOf(systemClasses));
  }

  boolean jobComesFirst(String name) {
    return !systemClasses.isEmpty()
        && !name.startsWith("java.")
        && !name.equals(AVRO_STRINGABLE)
        && !name.startsWith("dev.drover.child.")
        && !ApplicationClassLoader.isSystemClass(name, systemClasses);
  }

  boolean isCopied(String className) {
    for (String prefix : COPIED) {
      if (className.startsWith(prefix)) {
        return !inJvm && !className.equals(AVRO_STRINGABLE);
      }
    }
    return false;
  }
}

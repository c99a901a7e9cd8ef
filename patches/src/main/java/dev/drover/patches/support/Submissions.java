package dev.drover.patches.support;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;

/** What the patches of Hadoop's job submission share. */
public final class Submissions {
  private Submissions() {}

  /** Drover's provider sets the name in each configuration that it accepts. */
  public static boolean areToDrover(Configuration conf) {
    return "drover".equals(conf.get(MRConfig.FRAMEWORK_NAME));
  }

  /** Hadoop's exceptions for missing input repeat their first problem as their cause. */
  public static IOException withoutTrace(IOException failure) {
    for (Throwable part : new Throwable[] {failure, failure.getCause()}) {
      if (part != null) {
        part.setStackTrace(new StackTraceElement[0]);
      }
    }
    return failure;
  }
}

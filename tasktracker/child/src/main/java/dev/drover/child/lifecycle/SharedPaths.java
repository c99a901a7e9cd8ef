package dev.drover.child.lifecycle;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.SharedPathProbe;
import dev.drover.protocol.message.TaskKind;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Makes sure that a job's {@code file://} paths mean the same here as on the client. */
final class SharedPaths {
  private SharedPaths() {}

  static void check(RunTask order) {
    TaskKind kind = order.getId().getKind();
    boolean repeatedCommit = kind == TaskKind.JOB_COMMIT && order.getId().getAttempt() > 0;
    for (SharedPathProbe probe : probes(order)) {
      // An abort must run wherever it lands, and the first commit may have removed the probe.
      if (kind == TaskKind.JOB_ABORT || (repeatedCommit && probe.getTemporary())) {
        continue;
      }
      File file = new File(probe.getPath());
      if (!file.exists()
          || file.length() != probe.getSize()
          || file.lastModified() != probe.getModificationTime()) {
        throw new UserException(
            "The worker on "
                + order.getJob().getHost()
                + " does not see "
                + probe.getStandsFor()
                + " as the client did: "
                + probe.getPath()
                + (file.exists() ? " differs" : " is missing")
                + " there. A local path needs a shared mount at the same place on every machine,"
                + " and its input must not change during the job. Mount it, or use HDFS.");
      }
    }
  }

  static void removeTemporary(RunTask order) {
    for (SharedPathProbe probe : probes(order)) {
      try {
        if (probe.getTemporary()) {
          Files.deleteIfExists(Path.of(probe.getPath()));
        }
      } catch (IOException e) {
        LoggerFactory.getLogger(SharedPaths.class).warn("Cannot remove {}", probe.getPath(), e);
      }
    }
  }

  private static List<SharedPathProbe> probes(RunTask order) {
    return order.getJob().getJob().getSpec().getSharedPathProbesList();
  }
}

package dev.drover.tasktracker.localization;

import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.LocalResource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A job whose files are on this worker.
 *
 * @param logLimitBytes the job's own cap on each log; 0 if it has none
 * @param release gives the files up; does not block
 */
public record LocalizedJob(LocalJob job, long logLimitBytes, Runnable release) {
  /** Whether the files are still there. It reads the disk. */
  public boolean isIntact() {
    return Stream.concat(
            Stream.of(job.getConfigurationFile()),
            job.getResourcesList().stream().map(LocalResource::getPath))
        .allMatch(path -> Files.exists(Path.of(path)));
  }
}

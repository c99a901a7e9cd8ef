package dev.drover.child.record;

import java.io.IOException;
import java.nio.file.Path;

/** The worker's scratch space failed. The job is not to blame. */
public final class ScratchException extends IOException {
  private static final long serialVersionUID = 1;

  public ScratchException(Path file, IOException cause) {
    super(
        "Cannot use the scratch file %s: %s. Free or repair the worker's disk."
            .formatted(file, cause.getMessage()),
        cause);
  }
}

package dev.drover.child.shuffle;

import java.io.IOException;

/**
 * Map output that was being read in place turned out to be missing or damaged. The reducer has seen
 * part of it, so the attempt must end; the job is not to blame.
 */
public final class FetchException extends IOException {
  private static final long serialVersionUID = 1;

  FetchException(String message, IOException cause) {
    super(message, cause);
  }
}

package dev.drover.child.merge;

import java.io.IOException;

/** Stored records are not those that were written. */
public final class DamagedRunException extends IOException {
  private static final long serialVersionUID = 1;

  DamagedRunException(String message) {
    super(message);
  }
}

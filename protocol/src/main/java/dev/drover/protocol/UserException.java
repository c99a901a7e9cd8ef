package dev.drover.protocol;

/**
 * A mistake that the user or operator can put right. The message names the cause and the remedy,
 * and is printed without a stack trace.
 */
public final class UserException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UserException(String message) {
    super(message);
  }

  public UserException(String message, Throwable cause) {
    super(message, cause);
  }
}

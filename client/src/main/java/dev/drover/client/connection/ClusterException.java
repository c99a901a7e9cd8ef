package dev.drover.client.connection;

import io.grpc.Status;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A refusal, or a cluster that cannot be reached, in the type that Hadoop's API declares. The
 * message names the cause and the remedy. It has no stack trace, since many drivers print that of
 * whatever they catch.
 */
public final class ClusterException extends IOException {
  private static final long serialVersionUID = 1;

  private final Status.Code code;

  public ClusterException(@Nullable String message) {
    this(Status.Code.FAILED_PRECONDITION, message);
  }

  ClusterException(Status.Code code, @Nullable String message) {
    super(message);
    this.code = code;
  }

  public boolean isNotFound() {
    return code == Status.Code.NOT_FOUND;
  }

  /** If so, the call may or may not have had its effect. */
  public boolean isUnreachable() {
    return code == Status.Code.UNAVAILABLE;
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // This is what printStackTrace prints.
  public String toString() {
    return "drover: " + getMessage();
  }
}

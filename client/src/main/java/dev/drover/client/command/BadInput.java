package dev.drover.client.command;

import dev.drover.client.connection.ClusterException;
import dev.drover.protocol.UserException;
import java.io.FileNotFoundException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Optional;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.mapred.FileAlreadyExistsException;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.lib.input.InvalidInputException;
import org.apache.hadoop.security.AccessControlException;

/** Tells the failures that need a sentence from those that need a stack trace. */
final class BadInput {
  private static final int MAX_CAUSES = 10;

  private BadInput() {}

  static Optional<String> explain(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof UserException || cause instanceof ClusterException) {
        return Optional.of(message);
      }
      if (cause instanceof FileAlreadyExistsException
          || cause instanceof org.apache.hadoop.fs.FileAlreadyExistsException) {
        return Optional.of(message + ". Remove it, or name another; Drover overwrites nothing.");
      }
      if (cause instanceof InvalidInputException
          || cause instanceof org.apache.hadoop.mapred.InvalidInputException) {
        return Optional.of(message + ". Check the path with 'drover fs -ls'.");
      }
      if (cause instanceof ConnectException || cause instanceof UnknownHostException) {
        return Optional.of("Cannot connect: " + message);
      }
      if (cause instanceof InvalidJobConfException
          || cause instanceof FileNotFoundException
          || cause instanceof UnsupportedFileSystemException
          || cause instanceof AccessControlException) {
        return Optional.of(message.lines().findFirst().orElse(message));
      }
    }
    return Optional.empty();
  }
}

package dev.drover.admin.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.admin.site.Site;
import dev.drover.protocol.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks the default file system for its size, through the client, which has Hadoop's libraries. */
final class StorageCheck {
  private static final int LIMIT_SECONDS = 60;

  /** The file system, its size, and its used and available bytes. */
  private static final Pattern ROW = Pattern.compile("(?m)^(\\S+) +\\d+ +\\d+ +(\\d+) ");

  private StorageCheck() {}

  /** Returns what it found, or throws {@link UserException}. */
  static String run(Site site) {
    List<String> command =
        List.of(
            site.launcher().toString(),
            "fs",
            "-Dipc.client.connect.max.retries=0",
            "-Dipc.client.connect.max.retries.on.timeouts=0",
            "-Ddfs.client.failover.max.attempts=2",
            "-df",
            "/");
    try {
      Process client = new ProcessBuilder(command).redirectErrorStream(true).start();
      CompletableFuture.delayedExecutor(LIMIT_SECONDS, TimeUnit.SECONDS)
          .execute(client.toHandle()::destroy);
      try (InputStream printed = client.getInputStream()) {
        String output = new String(printed.readAllBytes(), UTF_8).strip();
        String last = output.substring(output.lastIndexOf('\n') + 1);
        Matcher row = ROW.matcher(output);
        if (client.onExit().join().exitValue() != 0 || !row.find()) {
          throw new UserException(
              "The default file system does not answer. Check that it runs, and fs.defaultFS. "
                  + last);
        }
        return describe(row.group(1), Long.parseLong(row.group(2)));
      }
    } catch (IOException e) {
      throw new UserException("Cannot run " + site.launcher() + " (" + e.getMessage() + ").", e);
    }
  }

  private static String describe(String fileSystem, long free) {
    if (fileSystem.startsWith("file:")) {
      return "Paths mean local files, as fs.defaultFS names no HDFS";
    }
    if (free == 0) {
      throw new UserException(fileSystem + " has no free space. Check that its DataNodes run.");
    }
    return "%s has %,d MB free".formatted(fileSystem, free >> 20);
  }
}

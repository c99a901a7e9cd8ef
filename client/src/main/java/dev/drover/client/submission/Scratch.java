package dev.drover.client.submission;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** This JVM's temporary folder, which only its owner can enter and which goes when it ends. */
public final class Scratch {
  /** After the hooks of drivers, which may still load classes from here. */
  private static final int HOOK_PRIORITY = 5;

  private static final AtomicInteger NAMES = new AtomicInteger();
  private static @Nullable Path folder;

  private Scratch() {}

  /** A path that does not exist yet and is given to no one else. */
  public static Path newPath(String name) throws IOException {
    return folder().resolve(NAMES.incrementAndGet() + "-" + name);
  }

  public static synchronized Path folder() throws IOException {
    if (folder == null) {
      Path created = Files.createTempDirectory("drover-client-");
      ShutdownHookManager.get()
          .addShutdownHook(() -> FileUtils.deleteQuietly(created.toFile()), HOOK_PRIORITY);
      folder = created;
    }
    return folder;
  }
}

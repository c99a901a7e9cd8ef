package dev.drover.tasktracker.storage;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.security.Secrets;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import dev.drover.protocol.settings.TaskTrackerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** One worker's place in the data folder: its lasting identity, and the lock that guards it. */
public final class WorkerFolder implements AutoCloseable {
  private static final int SUFFIX_LENGTH = 6;

  private final Path folder;
  private final FileChannel lock;
  private final String identity;

  private WorkerFolder(Path folder, FileChannel lock, String identity) {
    this.folder = folder;
    this.lock = lock;
    this.identity = identity;
  }

  public static WorkerFolder open(Installation installation, String instanceName) {
    Path folder =
        PrivateFiles.createFolder(
            installation.data().resolve("tasktrackers").resolve(instanceName).normalize());
    FileChannel lock = lock(folder);
    Path file = folder.resolve("identity");
    if (!Files.exists(file) || PrivateFiles.read(file).isBlank()) {
      PrivateFiles.write(file, instanceName + "-" + Secrets.newToken().substring(0, SUFFIX_LENGTH));
    }
    return new WorkerFolder(folder, lock, PrivateFiles.read(file).strip());
  }

  /** Stays the same across restarts, and differs between machines that have the same name. */
  public String identity() {
    return identity;
  }

  /** Folders that this worker alone uses, one on each scratch disk. */
  public List<Path> scratchRoots(Settings settings) {
    List<String> configured = settings.get(TaskTrackerSettings.SCRATCH_FOLDERS);
    return configured.isEmpty()
        ? List.of(folder.resolve("scratch"))
        : configured.stream()
            .map(disk -> Path.of(disk, "drover-" + identity).toAbsolutePath().normalize())
            .distinct()
            .toList();
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FileChannel lock(Path folder) {
    String inUse =
        "Another TaskTracker is running in "
            + folder
            + ". Stop it, or give this one another name or DROVER_DATA_DIR.";
    try {
      FileChannel file =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (file.tryLock() == null) {
        file.close();
        throw new UserException(inUse);
      }
      return file;
    } catch (OverlappingFileLockException e) {
      throw new UserException(inUse, e);
    } catch (IOException e) {
      throw new UserException("Cannot lock " + folder + " (" + e + "). Check its permissions.", e);
    }
  }
}

package dev.drover.admin.daemon;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.drover.admin.site.Site;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A daemon's process id, in a file that the daemon keeps locked. The id counts only while the lock
 * is held, which the kernel ends with the process, so a reused id is never mistaken for the daemon.
 * A daemon must not look at its own file: closing any handle on it drops the lock.
 */
public final class PidFile {
  private static final String SUFFIX = ".pid";

  /** Whoever checks on a daemon holds its lock for an instant. */
  private static final Duration CHECK_TIME = Duration.ofMillis(300);

  private final String daemon;
  private final Path folder;
  private final Path file;

  public PidFile(Site site, String daemon) {
    this.daemon = daemon;
    folder = site.runFolder();
    file = folder.resolve(daemon + SUFFIX);
  }

  /** The names of the daemons that have been started here, whether or not they still run. */
  public static List<String> daemons(Site site) {
    Path folder = site.runFolder();
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> folder.relativize(file).toString())
          .filter(name -> name.endsWith(SUFFIX))
          .map(name -> name.substring(0, name.length() - SUFFIX.length()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UserException("Cannot read " + folder + ". Run this as its owner.", e);
    }
  }

  /** Makes this process the daemon, for as long as the result stays open. */
  public FileChannel claim() {
    PrivateFiles.createFolder(folder);
    try {
      FileChannel channel = FileChannel.open(file, CREATE, WRITE);
      if (!Waiting.until(CHECK_TIME, () -> lock(channel, false))) {
        channel.close();
        throw new UserException(
            daemon + " already runs with this data folder; see " + file + ". Stop it first.");
      }
      channel.truncate(0).write(US_ASCII.encode(ProcessHandle.current().pid() + "\n"));
      return channel;
    } catch (IOException e) {
      throw new UserException(
          "Cannot write " + file + " (" + e + "). Check the permissions and the free space.", e);
    }
  }

  /** The daemon's process, if it runs. */
  public Optional<ProcessHandle> holder() {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try (FileChannel channel = FileChannel.open(file, READ)) {
      if (lock(channel, true)) {
        return Optional.empty();
      }
      ByteBuffer bytes = ByteBuffer.allocate(32);
      channel.read(bytes);
      String pid = US_ASCII.decode(bytes.flip()).toString().strip();
      return pid.isEmpty() ? Optional.empty() : ProcessHandle.of(Long.parseLong(pid));
    } catch (IOException e) {
      throw new UserException("Cannot read " + file + ". Run this as its owner.", e);
    }
  }

  public void delete() throws IOException {
    Files.deleteIfExists(file);
  }

  private static boolean lock(FileChannel channel, boolean shared) {
    try {
      return channel.tryLock(0, Long.MAX_VALUE, shared) != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

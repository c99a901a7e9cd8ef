package dev.drover.tasktracker.storage;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Operations on whole trees. None follows a link. */
public final class Folders {
  private static final Logger LOG = LoggerFactory.getLogger(Folders.class);

  private Folders() {}

  /** Deletes what it can of a file or tree, even where a task took its own permissions away. */
  public static void delete(Path path) {
    File file = path.toFile();
    if (file.delete() || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      file.setReadable(true);
      file.setWritable(true);
      file.setExecutable(true);
      list(path).forEach(Folders::delete);
    }
    if (!file.delete() && file.exists()) {
      LOG.warn("Cannot delete {}", path);
    }
  }

  /** The entries in order of name; none if the folder cannot be read. */
  public static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  public static List<Path> regularFiles(Path root) throws IOException {
    try (Stream<Path> files =
        Files.find(root, Integer.MAX_VALUE, (path, attributes) -> attributes.isRegularFile())) {
      return files.toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  public static long size(Path root) throws IOException {
    return regularFiles(root).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /** Resolves a name that came from outside, and refuses one that leads out of the folder. */
  public static Path inside(Path folder, String name) throws IOException {
    if (name.indexOf('\0') < 0) {
      Path path = folder.resolve(name).normalize();
      if (path.startsWith(folder)) {
        return path;
      }
    }
    throw new IOException("the name '" + name + "' leads out of its folder");
  }
}

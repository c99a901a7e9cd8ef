package dev.drover.protocol.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.protocol.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** Small text files and folders that their owner alone can read. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Creates the folder and its missing parents. Those that exist keep their permissions. */
  public static Path createFolder(Path folder) {
    try {
      return Files.isDirectory(folder)
          ? folder
          : Files.createDirectories(
              folder,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  /** Replaces the file in one step, so that a reader sees either the old text or the new. */
  public static void write(Path file, String text) {
    Path folder = createFolder(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    try {
      // The JDK creates temporary files with permissions for their owner alone.
      Path draft = Files.createTempFile(folder, ".", ".draft");
      try {
        Files.writeString(draft, text);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  /** Reads UTF-8 text, without the byte-order mark that some editors add. */
  public static String read(Path file) {
    try {
      String text = new String(Files.readAllBytes(file), UTF_8);
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (IOException e) {
      throw new UserException(
          "Cannot read " + file + " (" + e + "). Check that it exists and that you own it.", e);
    }
  }

  private static UserException cannotWrite(Path path, IOException cause) {
    return new UserException(
        "Cannot write " + path + " (" + cause + "). Check the permissions and the free space.",
        cause);
  }
}

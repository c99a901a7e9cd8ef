package dev.drover.tasktracker.localization;

import dev.drover.tasktracker.storage.Folders;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Unpacks one archive into a folder, writing nothing outside it and no more than a limit. */
final class Unpacker {
  private static final int MAX_ENTRIES = 1_000_000;
  private static final List<String> ZIP_ENDINGS = List.of(".zip", ".jar");
  private static final List<String> GZIP_ENDINGS = List.of(".tar.gz", ".tgz");
  private static final List<String> TAR_ENDINGS = List.of(".tar");

  private final Path folder;
  private final long maxBytes;
  private final byte[] buffer = new byte[64 << 10];
  private long bytes;
  private int entries;

  Unpacker(Path folder, long maxBytes) {
    this.folder = folder;
    this.maxBytes = maxBytes;
  }

  /** Hadoop links any other "archive" as it is. */
  static boolean canUnpack(String name) {
    return endsWith(name, ZIP_ENDINGS)
        || endsWith(name, GZIP_ENDINGS)
        || endsWith(name, TAR_ENDINGS);
  }

  /** Chooses the format by the ending of the name. */
  void unpack(Path archive, String name) throws IOException {
    Files.createDirectories(folder);
    if (endsWith(name, ZIP_ENDINGS)) {
      unzip(archive, entry -> true);
      return;
    }
    try (InputStream file = new BufferedInputStream(Files.newInputStream(archive))) {
      untar(endsWith(name, GZIP_ENDINGS) ? new GZIPInputStream(file, buffer.length) : file);
    }
  }

  void unzip(Path archive, Predicate<String> wanted) throws IOException {
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!wanted.test(entry.getName())) {
          continue;
        }
        Path path = place(entry.getName());
        if (entry.isDirectory()) {
          Files.createDirectories(path);
        } else {
          try (InputStream in = zip.getInputStream(entry)) {
            write(in, path);
          }
        }
      }
    }
  }

  /** Symbolic links are made last, when every folder exists, so nothing is written through one. */
  private void untar(InputStream in) throws IOException {
    Map<Path, Path> symbolicLinks = new LinkedHashMap<>();
    try (TarArchiveInputStream tar = new TarArchiveInputStream(in)) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
        Path path = place(entry.getName());
        if (entry.isDirectory()) {
          Files.createDirectories(path);
        } else if (entry.isSymbolicLink()) {
          symbolicLinks.put(path, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
          Files.createLink(path, Folders.inside(folder, entry.getLinkName()));
        } else {
          write(tar, path);
        }
      }
    }
    for (Map.Entry<Path, Path> link : symbolicLinks.entrySet()) {
      Files.createSymbolicLink(link.getKey(), link.getValue());
    }
  }

  private Path place(String name) throws IOException {
    if (++entries > MAX_ENTRIES) {
      throw new IOException("it has more than " + MAX_ENTRIES + " entries");
    }
    Path path = Folders.inside(folder, name.replaceFirst("^/+", ""));
    Files.createDirectories(path.resolveSibling(""));
    return path;
  }

  private void write(InputStream in, Path path) throws IOException {
    try (OutputStream out = Files.newOutputStream(path)) {
      for (int length; (length = in.read(buffer)) >= 0; ) {
        bytes += length;
        if (bytes > maxBytes) {
          throw new IOException(
              "it unpacks to more than the "
                  + (maxBytes >> 20)
                  + " MB of drover.tasktracker.cache.mb");
        }
        out.write(buffer, 0, length);
      }
    }
  }

  private static boolean endsWith(String name, List<String> endings) {
    return endings.stream().anyMatch(name.toLowerCase(Locale.ROOT)::endsWith);
  }
}

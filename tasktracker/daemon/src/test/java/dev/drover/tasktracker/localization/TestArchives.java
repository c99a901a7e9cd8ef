package dev.drover.tasktracker.localization;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Archives in which each file holds its own name. */
final class TestArchives {
  private TestArchives() {}

  static byte[] zip(String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (String name : names) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(name.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /** An entry "a -> b" is a symbolic link, and "a => b" a hard one. */
  static byte[] tar(String... entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (String text : entries) {
        String[] parts = text.split(" [-=]> ", -1);
        if (parts.length == 2) {
          byte type = text.contains("->") ? TarConstants.LF_SYMLINK : TarConstants.LF_LINK;
          TarArchiveEntry link = new TarArchiveEntry(parts[0], type);
          link.setLinkName(parts[1]);
          tar.putArchiveEntry(link);
        } else {
          TarArchiveEntry file = new TarArchiveEntry(text, true);
          file.setSize(text.length());
          tar.putArchiveEntry(file);
          tar.write(text.getBytes(UTF_8));
        }
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  static byte[] gzip(byte[] data) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(data);
    }
    return bytes.toByteArray();
  }
}

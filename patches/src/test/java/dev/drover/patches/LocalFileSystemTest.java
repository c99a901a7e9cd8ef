package dev.drover.patches;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.patches.support.CacheLinks;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileSystemTest {
  @TempDir java.nio.file.Path submitter;
  @TempDir java.nio.file.Path task;
  private FileSystem files;

  @BeforeEach
  void openInTheSubmittersFolder() throws IOException {
    files = FileSystem.newInstanceLocal(new Configuration());
    files.setWorkingDirectory(new Path(submitter.toUri()));
  }

  @AfterEach
  void close() throws IOException {
    CacheLinks.use(null);
    files.close();
  }

  @Test
  void permissionsAreSetAndReadBack() throws IOException {
    write("file", 1);
    files.setPermission(new Path("file"), new FsPermission((short) 0640));
    files.mkdirs(new Path("folder"));
    files.setPermission(new Path("folder"), new FsPermission((short) 01750));

    assertThat(Files.getPosixFilePermissions(submitter.resolve(".file.crc")))
        .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
    FileStatus status = files.getFileStatus(new Path("file"));
    assertThat(status.getPermission()).hasToString("rw-r-----");
    assertThat(status.getOwner()).isEqualTo(Files.getOwner(submitter).getName());
    assertThat(files.getFileStatus(new Path("folder")).getPermission()).hasToString("rwxr-x--T");
  }

  @Test
  void aFolderKeepsItsGroupBit() throws IOException {
    Files.setAttribute(submitter, "unix:mode", 02755);
    files.setPermission(new Path(submitter.toUri()), new FsPermission((short) 0700));
    assertThat((int) Files.getAttribute(submitter, "unix:mode") & 07777).isEqualTo(02700);
  }

  @Test
  void aRelativeNameIsALinkFirstAndOtherwiseTheSubmitters() throws IOException {
    write("both", 1);
    Files.write(task.resolve("both"), new byte[] {2});
    Files.write(task.resolve("link"), new byte[] {3});
    CacheLinks.use(new CacheLinks(task.toString(), Set.of("both", "link")));
    write("output", 4);
    FileSystem.newInstanceLocal(new Configuration()).close();

    assertThat(read(new Path("both"))).isEqualTo(2);
    assertThat(read(files.makeQualified(new Path("both")))).isEqualTo(2);
    assertThat(read(new Path(files.getWorkingDirectory(), "both"))).isEqualTo(1);
    assertThat(read(new Path(files.getWorkingDirectory(), "link"))).isEqualTo(3);
    assertThat(submitter.resolve("output")).hasBinaryContent(new byte[] {4});
  }

  private void write(String name, int value) throws IOException {
    try (OutputStream out = files.create(new Path(name))) {
      out.write(value);
    }
  }

  private int read(Path path) throws IOException {
    try (InputStream in = files.open(path)) {
      return in.read();
    }
  }
}

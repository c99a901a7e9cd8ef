package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import dev.drover.patches.support.CacheLinks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** Sets permissions without forking {@code chmod}, and finds a task's {@link CacheLinks}. */
@Patch("org.apache.hadoop.fs.RawLocalFileSystem")
abstract class RawLocalFileSystemPatch extends FileSystem {
  private static final int SET_USER_AND_GROUP_ID = 06000;

  @Patch.Replace
  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    java.nio.file.Path file = pathToFile(path).toPath();
    // As chmod does, leave a folder the bit that passes its group on to new files.
    int kept =
        Files.isDirectory(file)
            ? (int) Files.getAttribute(file, "unix:mode") & SET_USER_AND_GROUP_ID
            : 0;
    Files.setAttribute(file, "unix:mode", permission.toShort() | kept);
  }

  @Patch.Replace
  File pathToFile(Path path) {
    return pathToFileInWorkingDirectory(CacheLinks.resolve(path, getWorkingDirectory()));
  }

  @Patch.Original("pathToFile")
  native File pathToFileInWorkingDirectory(Path path);

  @Override
  public Path makeQualified(Path path) {
    return super.makeQualified(CacheLinks.resolve(path, getWorkingDirectory()));
  }
}

package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.security.Principal;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;

/** Reads a local file's owner and permissions without forking {@code ls}. */
@Patch("org.apache.hadoop.fs.RawLocalFileSystem$DeprecatedRawLocalFileStatus")
abstract class LocalFileStatusPatch extends FileStatus {
  private static final int PERMISSION_BITS = 01777;

  @Patch.Replace
  void loadPermissionInfoByNonNativeIO() {
    try {
      Map<String, Object> attributes =
          Files.readAttributes(new File(getPath().toUri()).toPath(), "unix:mode,owner,group");
      int mode = (int) Objects.requireNonNull(attributes.get("mode"));
      setPermission(new FsPermission((short) (mode & PERMISSION_BITS)));
      setOwner(((Principal) Objects.requireNonNull(attributes.get("owner"))).getName());
      setGroup(((Principal) Objects.requireNonNull(attributes.get("group"))).getName());
    } catch (NoSuchFileException e) {
      // Deleted since it was listed. Hadoop gives such a file the default permission and no owner.
      setPermission(null);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the permissions of " + getPath(), e);
    }
  }
}

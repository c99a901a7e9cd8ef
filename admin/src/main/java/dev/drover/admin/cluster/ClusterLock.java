package dev.drover.admin.cluster;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.drover.admin.site.Site;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.IntSupplier;

/** Makes the commands that start and stop one cluster take turns. */
final class ClusterLock {
  private ClusterLock() {}

  static int whileHeld(Site site, IntSupplier command) {
    Path file = PrivateFiles.createFolder(site.runFolder()).resolve("cluster.lock");
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
      if (channel.tryLock() == null) {
        System.out.println("Waiting for another start-cluster or stop-cluster to finish.");
        channel.lock();
      }
      return command.getAsInt();
    } catch (IOException e) {
      throw new UserException(
          "Cannot lock " + file + " (" + e + "). Run this as the data folder's owner.", e);
    }
  }
}

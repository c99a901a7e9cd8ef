package dev.drover.tasktracker.storage;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.DiskHealth;
import dev.drover.protocol.security.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** One scratch disk. Each run of the daemon has a folder of its own on it. */
public final class Disk {
  /** The folders of a run. */
  public enum Area {
    CACHE,
    JOBS,
    CHILDREN,
    ATTEMPTS,
    OUTPUTS
  }

  private static final int MEGABYTE_SHIFT = 20;

  private final Path root;
  private final Path run;
  private final long reserveMb;
  private volatile boolean usable;

  Disk(Path root, String runName, long reserveMb) {
    this.root = root;
    this.run = root.resolve(runName);
    this.reserveMb = reserveMb;
  }

  /** The area's folder exists while the disk is usable. */
  public Path resolve(Area area, String name) {
    return run.resolve(area.name().toLowerCase(Locale.ROOT)).resolve(name);
  }

  public boolean isUsable() {
    return usable;
  }

  Path root() {
    return root;
  }

  Path run() {
    return run;
  }

  synchronized DiskHealth check() {
    DiskHealth.Builder health = DiskHealth.newBuilder().setPath(root.toString());
    try {
      for (Area area : Area.values()) {
        PrivateFiles.createFolder(resolve(area, ""));
      }
      health.setFreeBytes(run.toFile().getUsableSpace());
      health.setTotalBytes(run.toFile().getTotalSpace());
      long freeMb = health.getFreeBytes() >> MEGABYTE_SHIFT;
      if (freeMb < reserveMb) {
        health.setProblem("only " + freeMb + " MB are free, and " + reserveMb + " MB are reserved");
      } else {
        Files.delete(Files.write(run.resolve("probe"), new byte[1]));
      }
    } catch (IOException e) {
      health.setProblem("it cannot be written (" + e + ")");
    } catch (UserException e) {
      health.setProblem("it cannot be written (" + e.getCause() + ")");
    }
    usable = health.getProblem().isEmpty();
    return health.build();
  }
}

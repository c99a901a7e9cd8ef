package dev.drover.child.record;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Names an attempt's scratch files, on its disks in turn. The daemon removes the folders. */
public final class Scratch {
  private final List<String> folders;
  private int files;

  public Scratch(List<String> folders) {
    this.folders = folders;
  }

  public synchronized Path newFile(String purpose) throws ScratchException {
    Path folder = Path.of(folders.get(files % folders.size()));
    try {
      return Files.createDirectories(folder).resolve(purpose + '-' + files++);
    } catch (IOException e) {
      throw new ScratchException(folder, e);
    }
  }
}

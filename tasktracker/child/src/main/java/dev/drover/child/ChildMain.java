package dev.drover.child;

import dev.drover.child.lifecycle.Child;
import dev.drover.child.lifecycle.DaemonLink;
import java.nio.file.Path;

/** A forked JVM that runs one attempt at a time for the TaskTracker whose socket it is given. */
public final class ChildMain {
  private ChildMain() {}

  public static void main(String[] arguments) {
    try {
      new Child(DaemonLink.connect(Path.of(arguments[0]))).serve();
    } catch (Throwable e) {
      e.printStackTrace();
      DaemonLink.halt(1);
    }
  }
}

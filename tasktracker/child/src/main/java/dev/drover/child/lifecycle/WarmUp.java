package dev.drover.child.lifecycle;

import dev.drover.child.environment.Workplace;

final class WarmUp {
  WarmUp(Workplace workplace) {}

  boolean hasSteps() {
    return false;
  }

  void takeStep() {}
}

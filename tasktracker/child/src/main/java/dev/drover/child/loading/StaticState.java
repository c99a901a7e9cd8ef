package dev.drover.child.loading;

import dev.drover.child.isolation.Internals;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The proof that one loader's classes are as a new loader would make them: every static initializer
 * that ran was pure, and every static field holds exactly what it was given then.
 */
final class StaticState {
  private final Map<Class<?>, Snapshot> snapshots = new HashMap<>();
  private final List<Class<?>> uninitialized = new ArrayList<>();
  private final Set<Class<?>> impure = new HashSet<>();
  private final Set<String> initializing = new HashSet<>();
  private @Nullable String objection;

  synchronized void noteLoaded(Class<?> type, ClassFile.Statics statics) {
    if (statics == ClassFile.Statics.UNINITIALIZED) {
      uninitialized.add(type);
    } else if (statics == ClassFile.Statics.IMPURE) {
      impure.add(type);
    }
  }

  synchronized void object(String reason) {
    if (objection == null) {
      objection = reason;
    }
  }

  void noteImpureInitializer(String className) {
    object("the static initializer of " + className + " may act differently in another task");
  }

  synchronized void notePureInitializer(String className) {
    initializing.add(className);
  }

  /** Called as the class's initializer ends, before any other code can reach its fields. */
  void remember(Class<?> type) {
    Snapshot snapshot = Snapshot.of(type, Internals.comparators().get(type));
    synchronized (this) {
      initializing.remove(type.getName());
      if (snapshot == null) {
        object("the static fields of " + type.getName() + " cannot be followed");
      } else {
        snapshots.put(type, snapshot);
      }
    }
  }

  /** Returns why another task could tell this loader from a new one, or null. */
  synchronized @Nullable String findChange(ClassLoader loader) {
    if (objection != null) {
      return objection;
    }
    if (!initializing.isEmpty()) {
      return "the static initializer of " + initializing.iterator().next() + " failed";
    }
    for (Object key : Internals.comparators().keySet()) {
      Class<?> type = (Class<?>) key;
      if (type.getClassLoader() == loader && !snapshots.containsKey(type)) {
        return "a comparator was registered for " + type.getName();
      }
    }
    // Looking at fields can load more classes, and so lengthen the collections.
    for (Map.Entry<Class<?>, Snapshot> initial : Map.copyOf(snapshots).entrySet()) {
      Class<?> type = initial.getKey();
      if (!initial.getValue().matches(Snapshot.of(type, Internals.comparators().get(type)))) {
        return "a static field of " + type.getName() + " has changed";
      }
    }
    for (Class<?> type : List.copyOf(uninitialized)) {
      if (inheritsImpureInitializer(type) || !holdsOnlyZeros(type)) {
        return "a static field of " + type.getName() + " has changed";
      }
    }
    return objection;
  }

  /** Reading a field of such a class could run that initializer. */
  private boolean inheritsImpureInitializer(@Nullable Class<?> type) {
    if (type == null || !JobClassPath.isJobClass(type)) {
      return false;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (inheritsImpureInitializer(implemented)) {
        return true;
      }
    }
    return impure.contains(type) || inheritsImpureInitializer(type.getSuperclass());
  }

  private static boolean holdsOnlyZeros(Class<?> type) {
    try {
      for (Field field : type.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
          field.setAccessible(true);
          Object zero = Array.get(Array.newInstance(field.getType(), 1), 0);
          if (!Objects.equals(zero, field.get(null))) {
            return false;
          }
        }
      }
      return true;
    } catch (IllegalAccessException | LinkageError e) {
      return false;
    }
  }
}

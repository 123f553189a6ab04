#include "cgroup.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kLongestPath = 1024 };

/// A text file, a line at a time.
struct Lines {
  FILE* file;
  char* line;
  size_t capacity;
};

static struct Lines open_lines(const char* folder, const char* name) {
  char path[kLongestPath];
  const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < kLongestPath;
  return (struct Lines){.file = fits ? fopen(path, "re") : NULL};
}

/// Null at the end.
static char* next_line(struct Lines* lines) {
  if (!lines->file || getline(&lines->line, &lines->capacity, lines->file) < 0) return NULL;
  lines->line[strcspn(lines->line, "\n")] = '\0';
  return lines->line;
}

static void close_lines(struct Lines* lines) {
  if (lines->file) fclose(lines->file);
  free(lines->line);
}

/// Cuts the first field off `*rest`. It is empty past the end.
static char* next_field(char** rest, char separator) {
  char* field = *rest;
  char* end = strchr(field, separator);
  *rest = end ? end + 1 : field + strlen(field);
  if (end) *end = '\0';
  return field;
}

static bool lists(char* names, const char* name) {
  do {
    if (strcmp(next_field(&names, ','), name) == 0) return true;
  } while (*names != '\0');
  return false;
}

/// The kernel writes a space or a backslash in a mount's path as `\040` or `\134`.
static char* unescape(char* path) {
  char* to = path;
  for (const char* from = path; *from != '\0'; ++to) {
    const bool escaped = *from == '\\' && strlen(from) >= 4;
    *to = (char)(escaped ? ((from[1] - '0') * 64) + ((from[2] - '0') * 8) + from[3] - '0' : *from);
    from += escaped ? 4 : 1;
  }
  *to = '\0';
  return path;
}

struct Mount {
  const char* group;  ///< The one that it shows at its top.
  const char* folder;
  const char* type;
  char* options;
};

static struct Mount parse_mount(char* line) {
  struct Mount mount;
  for (int i = 0; i < 3; ++i) next_field(&line, ' ');
  mount.group = unescape(next_field(&line, ' '));
  mount.folder = unescape(next_field(&line, ' '));
  while (*line != '\0' && strcmp(next_field(&line, ' '), "-") != 0) {
  }
  mount.type = next_field(&line, ' ');
  next_field(&line, ' ');
  mount.options = next_field(&line, ' ');
  return mount;
}

/// The rest of `group` below `top`, or null if it lies elsewhere.
static char* descent(const char* top, char* group) {
  const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
  if (strncmp(group, top, length) != 0) return NULL;
  char* rest = group + length;
  return (*rest == '\0' || *rest == '/') && strncmp(rest, "/..", 3) != 0 ? rest : NULL;
}

struct Walk {
  const char* root;
  StropCgroupVisitor visit;
  void* context;
};

static void visit_down_to(const struct Walk* walk, const struct Mount* mount, char* group) {
  char* rest = descent(mount->group, group);
  if (!rest) return;
  char folder[kLongestPath];
  int length = snprintf(folder, sizeof folder, "%s%s", walk->root, mount->folder);
  if (*rest == '/') ++rest;
  while (length < kLongestPath) {
    walk->visit(folder, walk->context);
    if (*rest == '\0') return;
    length += snprintf(folder + length, sizeof folder - length, "/%s", next_field(&rest, '/'));
  }
}

/// Version 2's hierarchy is the one with no controller.
static void visit_mount(const struct Walk* walk, const struct Mount* mount,
                        const char* controller) {
  struct Lines groups = open_lines(walk->root, "proc/self/cgroup");
  for (char* line = next_line(&groups); line; line = next_line(&groups)) {
    next_field(&line, ':');
    if (lists(next_field(&line, ':'), controller)) visit_down_to(walk, mount, line);
  }
  close_lines(&groups);
}

void strop_visit_cgroups(const char* root, const char* controller, StropCgroupVisitor visit,
                         void* context) {
  const struct Walk walk = {root, visit, context};
  struct Lines mounts = open_lines(root, "proc/self/mountinfo");
  for (char* line = next_line(&mounts); line; line = next_line(&mounts)) {
    const struct Mount mount = parse_mount(line);
    if (strcmp(mount.type, "cgroup2") == 0) {
      visit_mount(&walk, &mount, "");
    } else if (strcmp(mount.type, "cgroup") == 0 && lists(mount.options, controller)) {
      visit_mount(&walk, &mount, controller);
    }
  }
  close_lines(&mounts);
}

/// One of the words on a file's first line. A cgroup spells no limit as `max` or `-1`.
static long number_in(const char* folder, const char* name, int position) {
  struct Lines lines = open_lines(folder, name);
  char* line = next_line(&lines);
  for (; line && position > 0; --position) next_field(&line, ' ');
  const long number = line ? strtol(line, NULL, 10) : 0;
  close_lines(&lines);
  return number;
}

static void lower_to_quota(int* cores, long quota, long period) {
  if (quota > 0 && period > 0 && quota / period < *cores) *cores = (int)(quota / period);
}

static void obey_quota(const char* folder, void* cores) {
  lower_to_quota(cores, number_in(folder, "cpu.max", 0), number_in(folder, "cpu.max", 1));
  lower_to_quota(cores, number_in(folder, "cpu.cfs_quota_us", 0),
                 number_in(folder, "cpu.cfs_period_us", 0));
}

int strop_cores_within_quota(const char* root, int cores) {
  strop_visit_cgroups(root, "cpu", obey_quota, &cores);
  return cores > 1 ? cores : 1;
}

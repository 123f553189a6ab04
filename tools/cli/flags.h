// What command_line.cpp asks of CLI11. It is inline, so that CLI11 is compiled once.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tools/cli/input/values.h"

namespace strop::cli {

/// Takes the text of a flag. Strop reads its own values, to say exactly what is wrong with one.
using Reader = std::function<void(const std::string&)>;

template <typename Text>
Reader store_in(Text& variable) {
  return [&variable](const std::string& text) { variable = text; };
}

inline CLI::Option* add_value(CLI::App& command, const std::string& flag,
                              const std::string& placeholder, const std::string& help,
                              Reader read) {
  const CLI::callback_t read_each = [read = std::move(read)](const CLI::results_t& texts) {
    for (const std::string& text : texts) read(text);
    return true;
  };
  return command.add_option(flag, read_each, help)->type_name(placeholder);
}

inline CLI::Option* add_repeated(CLI::App& command, const std::string& flag,
                                 const std::string& placeholder, const std::string& help,
                                 Reader read) {
  return add_value(command, flag, placeholder, help, std::move(read))->take_all();
}

inline void add_assignments(CLI::App& command, const std::string& flag,
                            const std::string& placeholder, const std::string& help,
                            Assignments& assignments) {
  add_repeated(command, flag, placeholder, help, [flag, &assignments](const std::string& text) {
    add_assignment(assignments, flag, text);
  });
}

/// Leaves flags out of a command's help. They stay legal, so that a script can pass one set of
/// common flags to every command.
inline void hide(CLI::App& command, std::initializer_list<const char*> flags) {
  for (const char* flag : flags) command.get_option(flag)->group("")->take_last();
}

/// The arguments that the command was given, but for those of some flags.
inline std::vector<std::string> arguments_except(const CLI::App& command,
                                                 const std::set<std::string>& flags) {
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() == 0 || flags.contains(option->get_name())) continue;
    const std::string prefix = option->get_positional() ? "" : option->get_name() + "=";
    for (const std::string& value : option->results()) words.push_back(prefix + value);
  }
  return words;
}

/// The words that name the command which was chosen: `tune`, `db merge`, or none.
inline std::vector<std::string> chosen_words(const CLI::App& app) {
  std::vector<std::string> words;
  for (const CLI::App* level = &app; !level->get_subcommands().empty();) {
    level = level->get_subcommands().front();
    words.push_back(level->get_name());
  }
  return words;
}

}  // namespace strop::cli

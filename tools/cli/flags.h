// What command_line.cpp asks of CLI11. It is inline, so that CLI11 is compiled once.
#pragma once

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/support/spelling.h"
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

/// Shows a flag with its placeholder alone. CLI11 would add `Needs:`, `Excludes:` and `REQUIRED`.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const bool takes_value = option->nonpositional() && option->get_type_size() != 0;
    return takes_value ? " " + option->get_type_name() : "";
  }
};

/// What CLI11 says, unless words were left over. Then it blames the first.
inline std::string usage_mistake(const CLI::App& app, const CLI::ParseError& error) {
  std::vector<std::string> extras = app.remaining(true);
  std::erase(extras, "--");
  if (extras.empty()) return error.what();
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();

  const std::string& word = extras.front();
  std::vector<std::string> choices;
  if (word.starts_with('-')) {
    if (!app.remaining().empty())
      return fmt::format("flags such as `{}` go after the command", word);
    for (const CLI::Option* option : command->get_options()) {
      if (option->nonpositional() && !option->get_group().empty()) {
        choices.push_back(option->get_name());
      }
    }
    const std::string flag = word.substr(0, word.find('='));
    return fmt::format("there is no flag `{}` here; {}", flag, suggest(flag, choices));
  }
  for (const CLI::App* each : command->get_subcommands({})) {
    if (!each->get_group().empty()) choices.push_back(each->get_name());
  }
  if (!choices.empty()) {
    return fmt::format("there is no command `{}`; {}", word, suggest(word, choices));
  }
  return fmt::format("`{}` belongs to no flag{}", word,
                     word.find('=') == std::string::npos
                         ? ""
                         : "; join sizes with commas, and repeat any other flag for each value");
}

}  // namespace strop::cli

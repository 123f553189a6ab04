// Random statements, each both built and run on the host.
#include <cstdlib>
#include <map>

#include "tests/dsl_language/support.h"

namespace strop::dsl {
namespace {

constexpr int kLength = 4;

/// The host's memory. Tensors and named values go by numbers that the generator hands out.
struct Machine {
  std::map<int, Ints> tensors;
  std::map<int, int32_t> values;
  int32_t returned = 0;
};

enum class Flow : uint8_t { Next, Break, Return };

using Action = std::function<Flow(Machine&)>;

struct Term {
  Expr expr;
  std::function<int32_t(Machine&)> on_host;
};

int32_t floor_mod(int64_t x, int64_t divisor) {
  return static_cast<int32_t>(((x % divisor) + divisor) % divisor);
}

/// Builds a random kernel, and with each part the closure that does the same on the host.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  Function function(Action& run) {
    Scope scope;
    for (int i = 0; i < 2; ++i) scope.tensors.emplace_back(next_id_++, k_.placeholder({kLength}));
    scope.tensors[0].second(0) += 0;
    run = body(scope, 5);
    return k_.function("random", {scope.tensors[0].second, scope.tensors[1].second});
  }

 private:
  struct Scope {
    std::vector<std::pair<int, Tensor>> tensors;
    std::vector<Term> values;
    std::vector<Term> indices;  ///< Those that stay below kLength.
    int depth = 0;
    bool may_break = false;
    bool may_return = false;
  };

  int below(size_t count) { return static_cast<int>(random_() % count); }

  static Term named(const Expr& expr, int id) {
    return {expr, [id](Machine& m) { return m.values.at(id); }};
  }

  Term position(const Scope& scope, int size) {
    if (!scope.indices.empty() && below(3) > 0) return scope.indices[below(scope.indices.size())];
    const Term x = term(scope, size - 1);
    return {x.expr % kLength, [x](Machine& m) { return floor_mod(x.on_host(m), kLength); }};
  }

  Term condition(const Scope& scope, int size) {
    const Term x = term(scope, size);
    const Term y = term(scope, size);
    return {x.expr < y.expr, [x, y](Machine& m) { return x.on_host(m) < y.on_host(m) ? 1 : 0; }};
  }

  Term read(const Scope& scope, int size) {
    const auto& [id, tensor] = scope.tensors[below(scope.tensors.size())];
    const Term at = position(scope, size);
    return {tensor(at.expr),
            [id = id, at](Machine& m) { return m.tensors.at(id).at(at.on_host(m)); }};
  }

  Term reduction(Scope scope, int size) {
    const int id = next_id_++;
    const Term end =
        below(2) == 0 ? position(scope, size) : Term{kLength, [](Machine&) { return kLength; }};
    const Axis r = k_.reduce_axis(end.expr);
    scope.indices.push_back(named(r, id));
    const Term x = term(scope, size - 1);
    return {sum(x.expr, r) % 11, [id, end, x](Machine& m) {
              int64_t total = 0;
              for (int i = 0, count = end.on_host(m); i < count; ++i) {
                m.values[id] = i;
                total += x.on_host(m);
              }
              return floor_mod(total, 11);
            }};
  }

  /// From 0 to 10.
  Term term(const Scope& scope, int size) {
    const int choice = below(size <= 0 ? 3 : 9);
    if (choice <= 1 && !scope.values.empty()) return scope.values[below(scope.values.size())];
    if (choice <= 2) {
      const int number = below(11);
      return {number, [number](Machine&) { return number; }};
    }
    if (choice <= 5) return read(scope, size);
    if (choice == 6) return reduction(scope, size);
    const Term x = term(scope, size - 1);
    const Term y = term(scope, size - 1);
    if (choice == 7) {
      return {((3 * x.expr) + y.expr) % 11,
              [x, y](Machine& m) { return ((3 * x.on_host(m)) + y.on_host(m)) % 11; }};
    }
    const Term test = condition(scope, size - 1);
    return {select(test.expr, x.expr, y.expr),
            [=](Machine& m) { return (test.on_host(m) != 0 ? x : y).on_host(m); }};
  }

  Action name_value(Scope& scope) {
    const int id = next_id_++;
    const Term x = term(scope, 2);
    scope.values.push_back(named(x.expr, id));
    return [id, x](Machine& m) { return m.values[id] = x.on_host(m), Flow::Next; };
  }

  Action store(const Scope& scope) {
    const auto& [id, tensor] = scope.tensors[below(scope.tensors.size())];
    const Term at = position(scope, 1);
    const Term x = term(scope, 2);
    tensor(at.expr) = x.expr;
    return [id = id, at, x](Machine& m) {
      return m.tensors.at(id).at(at.on_host(m)) = x.on_host(m), Flow::Next;
    };
  }

  Action jump(const Scope& scope) {
    if (scope.may_break && below(2) == 0) {
      k_.break_();
      return [](Machine&) { return Flow::Break; };
    }
    return scope.may_return ? leave(scope) : store(scope);
  }

  Action leave(const Scope& scope) {
    const Term x = term(scope, 2);
    k_.return_(x.expr);
    return [x](Machine& m) { return m.returned = x.on_host(m), Flow::Return; };
  }

  Action branch(const Scope& scope) {
    std::vector<std::pair<Term, Action>> arms;
    const auto arm = [&] { arms.back().second = inner_body(scope); };
    k_.if_(arms.emplace_back(condition(scope, 1), Action()).first.expr, arm);
    while (below(3) == 0)
      k_.elif_(arms.emplace_back(condition(scope, 1), Action()).first.expr, arm);
    if (below(2) == 0) {
      arms.emplace_back(Term{true, [](Machine&) { return 1; }}, Action());
      k_.else_(arm);
    }
    return [arms](Machine& m) {
      for (const auto& [test, run] : arms) {
        if (test.on_host(m) != 0) return run(m);
      }
      return Flow::Next;
    };
  }

  Action loop(Scope scope) {
    const int id = next_id_++;
    const Term begin = position(scope, 1);
    Action round;
    k_.for_(begin.expr, kLength, [&](const Expr& i) {
      scope.indices.push_back(named(i, id));
      scope.may_break = true;
      round = inner_body(scope);
    });
    return [=](Machine& m) {
      Flow flow = Flow::Next;
      for (int i = begin.on_host(m); i < kLength && flow == Flow::Next; ++i) {
        m.values[id] = i;
        flow = round(m);
      }
      return flow == Flow::Return ? flow : Flow::Next;
    };
  }

  /// The body of a function, a `compute` or an `update`, which leaves its value in `returned`.
  Action returning_body(Scope scope) {
    scope.may_break = false;
    scope.may_return = true;
    ++scope.depth;
    const Action first = body(scope, below(3));
    const Action last = leave(scope);
    return [first, last](Machine& m) { return first(m) == Flow::Next ? last(m) : Flow::Return; };
  }

  Action call(Scope& scope) {
    const int id = next_id_++;
    Action run;
    const Expr result = k_.def_("f", [&] { run = returning_body(scope); })();
    scope.values.push_back(named(result, id));
    return [id, run](Machine& m) { return run(m), m.values[id] = m.returned, Flow::Next; };
  }

  Action compute_or_update(Scope& scope) {
    const int index = next_id_++;
    Action element;
    const auto f = [&](const Expr& i) {
      Scope inner = scope;
      inner.indices.push_back(named(i, index));
      element = returning_body(inner);
    };
    const size_t chosen = below(scope.tensors.size() + 1);
    if (chosen < scope.tensors.size()) {
      k_.update(scope.tensors[chosen].second, f);
    } else {
      const Tensor made = k_.compute({kLength}, f);
      scope.tensors.emplace_back(next_id_++, made);
    }
    return [id = scope.tensors[chosen].first, index, element](Machine& m) {
      m.tensors[id].resize(kLength);
      for (int i = 0; i < kLength; ++i) {
        m.values[index] = i;
        element(m);
        m.tensors[id][i] = m.returned;
      }
      return Flow::Next;
    };
  }

  Action statement(Scope& scope) {
    switch (below(scope.depth < 3 ? 11 : 5)) {
      case 0:
      case 1: return name_value(scope);
      case 2:
      case 3: return store(scope);
      case 4: return jump(scope);
      case 5:
      case 6: return branch(scope);
      case 7: return loop(scope);
      case 8: return call(scope);
      default: return compute_or_update(scope);
    }
  }

  Action inner_body(Scope scope) {
    ++scope.depth;
    return body(scope, 1 + below(3));
  }

  Action body(Scope& scope, int length) {
    const std::vector<Action> runs = tabulated(length, [&](size_t) { return statement(scope); });
    return [runs](Machine& m) {
      Flow flow = Flow::Next;
      for (size_t i = 0; i < runs.size() && flow == Flow::Next; ++i) flow = runs[i](m);
      return flow;
    };
  }

  std::mt19937 random_;
  Builder k_{kInt};
  int next_id_ = 0;
};

TEST(RandomStatements, DoWhatTheHostDoes) {
  const bool many = std::getenv("STROP_FULL_TESTS") != nullptr && !test_target().is_gpu();
  const unsigned cases = many ? 1500 : 60;
  for (unsigned seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Action run;
    const Function function = Generator(seed).function(run);
    const Kernel kernel = seed % 2 == 0 ? compiled(Schedule::naive(function)) : compiled(function);
    for (unsigned data = 0; data < 8; data += 2) {
      Machine host{{{0, random_digits(kLength, data)}, {1, random_digits(kLength, data + 1)}}};
      const Buffer a(host.tensors[0]);
      const Buffer b(host.tensors[1]);
      kernel({a, b});
      run(host);
      ASSERT_EQ(contents<int32_t>(a), host.tensors[0]) << function;
      ASSERT_EQ(contents<int32_t>(b), host.tensors[1]) << function;
    }
  }
}

}  // namespace
}  // namespace strop::dsl

# The libraries that index.html loads, from Debian's packages, and the notices that go with them.
set(page_libraries
    /usr/share/javascript/chart.js/chart.min.js
    /usr/share/nodejs/diff/dist/diff.js
    /usr/share/nodejs/prismjs/components/prism-core.min.js
    /usr/share/nodejs/prismjs/components/prism-clike.min.js
    /usr/share/nodejs/prismjs/components/prism-c.min.js
    /usr/share/nodejs/prismjs/components/prism-llvm.min.js)
set(page_licences
    /usr/share/doc/libjs-chart.js/copyright
    /usr/share/doc/node-diff/copyright
    /usr/share/doc/node-prismjs/copyright)

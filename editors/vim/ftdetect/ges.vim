" Recognizes Game Event Script source and assembler dumps.
autocmd BufNewFile,BufRead *.ges setfiletype ges
autocmd BufNewFile,BufRead *.gesa setfiletype gesa

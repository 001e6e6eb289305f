" Writes each highlighted stretch of the current file to the file `tokens`, as "group<Tab>text".
let s:tokens = []
for s:number in range(1, line('$'))
  let [s:column, s:group, s:text] = [1, '', '']
  for s:character in split(getline(s:number), '\zs') + ['']
    let s:here = empty(s:character) ? '' : synIDattr(synID(s:number, s:column, 1), 'name')
    if s:here !=# s:group
      if !empty(s:group)
        call add(s:tokens, s:group . "\t" . trim(s:text))
      endif
      let [s:group, s:text] = [s:here, '']
    endif
    let s:text .= s:character
    let s:column += len(s:character)
  endfor
endfor
call writefile(s:tokens, 'tokens')
